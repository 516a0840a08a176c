//! `birdstrike verify-rules`

use std::num::NonZeroUsize;

use birdstrike_engine::Fault;
use birdstrike_oracle::internal::{Counterexample, RuleCheck, RuleReport, parse_fault};
use serde_json::{Value, json};

use crate::exit::{Exit, Outcome};
use crate::{judging, output};

#[derive(clap::Args)]
#[command(after_help = "\
This is a bounded check, not a proof: a rule that passes is right on the cases that were tried.

Examples:
  birdstrike verify-rules
  birdstrike verify-rules typer fold-negation
  birdstrike verify-rules --fault adding-zero-is-identity")]
pub struct Arguments {
    /// Check only these rules, and the rules of these phases
    #[arg(value_name = "RULE_OR_PHASE", value_parser = parse_name)]
    names: Vec<String>,
    /// Switch on one planted fault; see `birdstrike faults list`
    #[arg(long, value_name = "NAME", value_parser = parse_fault)]
    fault: Option<Fault>,
    /// Try a coarser grid of types, and one function in 23
    #[arg(long)]
    quick: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Worker processes [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

fn parse_name(name: &str) -> Result<String, &'static str> {
    if RuleCheck::knows(name) {
        return Ok(name.to_owned());
    }
    Err("no such rule or phase; with no names, verify-rules lists them all")
}

pub fn execute(Arguments { names, fault, quick, json, jobs }: Arguments) -> Outcome {
    let jobs = jobs.or(std::thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN);
    let status = output::live_line();
    status.set_message("checking rules");
    status.enable_steady_tick(std::time::Duration::from_millis(200));
    let report = RuleCheck { fault, names, is_quick: quick }.run(&mut judging::pool(jobs)?)?;
    status.finish_and_clear();
    for rule in &report.switched_off {
        output::warning(format!("{rule} is wrong too; the check went on without it"));
    }
    // A check that has ended early says nothing of the rules that it has not come to.
    let unfired = report.rules.iter().filter(|it| it.1 == 0 && report.counterexample.is_none());
    let unfired = Vec::from_iter(unfired.map(|it| it.0.name));
    let passes = report.counterexample.is_none() && unfired.is_empty();
    match json {
        true => output::result(as_json(&report, &unfired, passes))?,
        false => output::result(as_text(&report, &unfired))?,
    }
    Ok(if passes { Exit::Clean } else { Exit::Failure })
}

/// The phase, the name and the cases of each rule.
fn rows(report: &RuleReport) -> impl Iterator<Item = (&str, &str, u64)> {
    let typer = report.typer.iter().map(|&(operator, cases)| ("typer", operator, cases));
    typer.chain(report.rules.iter().map(|(rule, cases)| (rule.phase, rule.name, *cases)))
}

fn as_json(report: &RuleReport, unfired: &[&str], passes: bool) -> Value {
    let row = |(phase, rule, cases)| json!({ "phase": phase, "rule": rule, "cases": cases });
    let counterexample = report.counterexample.as_ref().map(|it| {
        let Counterexample { phase, rule, rust_file, problem, program } = it;
        json!({ "phase": phase, "rule": rule, "rust_file": rust_file, "problem": problem, "program": program })
    });
    json!({
        "passed": passes,
        "functions": report.functions,
        "rules": Value::from_iter(rows(report).map(row)),
        "unfired": unfired,
        "counterexample": counterexample,
    })
}

fn as_text(report: &RuleReport, unfired: &[&str]) -> String {
    let mut lines = vec![format!("{:23}{:28}{:>10}", "phase", "rule", "cases")];
    let tried = rows(report).filter(|row| row.2 > 0 || report.counterexample.is_none());
    lines.extend(tried.map(|(phase, rule, cases)| format!("{phase:23}{rule:28}{cases:>10}")));
    lines.push(String::new());
    if let Some(Counterexample { phase, rule, rust_file, problem, program }) =
        &report.counterexample
    {
        let rule = rule.as_ref().map_or(String::new(), |rule| format!(": {rule}"));
        lines.push(format!("{:16}{phase}{rule}", "wrong:"));
        lines.extend(rust_file.iter().map(|file| format!("{:16}{file}", "source:")));
        lines.push(format!("{:16}{problem}", "counterexample:"));
        lines.extend(program.iter().map(|program| format!("\n{}", program.trim_end())));
    } else if unfired.is_empty() {
        let functions = output::counted(report.functions, "function");
        lines.push(format!(
            "No counterexample in {functions}. This is a bounded check, not a proof."
        ));
    } else {
        lines
            .push(format!("No case fired {}, so nothing was checked there.", unfired.join(" or ")));
    }
    lines.join("\n")
}
