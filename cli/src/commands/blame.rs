//! `birdstrike blame`

use std::path::PathBuf;

use birdstrike_oracle::internal::{Blame, Failure, WrongNode, WrongRewrite, printable};
use birdstrike_oracle::{Judgement, Verdict};
use serde_json::json;

use crate::exit::{Exit, Outcome};
use crate::input::InputFlags;
use crate::output;

const MAX_DIFF_LINES: usize = 60;

#[derive(clap::Args)]
#[command(after_help = "\
Reduce first: a small program gives a surer answer and a shorter diff.

Examples:
  birdstrike blame birdstrike-out/findings/miscompile-1f2e3d4c/reduced.js
  birdstrike blame --subject node program.js
  birdstrike blame --json --fault negated-comparison-flipped program.js")]
pub struct Arguments {
    /// A JavaScript file or a cargo-fuzz artifact that fails
    file: PathBuf,
    #[command(flatten)]
    input: InputFlags,
}

pub fn execute(Arguments { file, input }: Arguments) -> Outcome {
    let read = input.read(&file)?;
    let mut pool = input.judging.pool()?;
    let judgement = read.advise(pool.worker().judge(&read.source, &read.settings)?);
    let nothing = |why: String| format!("nothing to blame in {}: {why}", file.display());
    let Some((source, failure)) = Failure::of(&judgement, &read.source) else {
        return Err(nothing(why_no_failure(&judgement)).into());
    };
    let Some(blame) = Blame::in_full(&failure, pool.worker(), source)? else {
        let why = format!("boa and QuickJS have no tiers to take apart, and {}", judgement.reason);
        return Err(nothing(why).into());
    };
    let is_outside = failure.is_of_another_subject();
    if input.judging.json {
        let mut object = json!(blame);
        object["file"] = json!(file.to_string_lossy());
        object["verdict"] = json!(judgement.verdict);
        if is_outside {
            (object["tier"], object["flags"]) = (json!(blame.phase), json!(blame.flags));
        }
        output::result(object)?;
    } else {
        output::result(as_text(
            &blame,
            &judgement,
            source,
            if is_outside { "tier:" } else { "phase:" },
        ))?;
    }
    Ok(Exit::Clean)
}

/// Explains a verdict that is no [`Failure`].
pub fn why_no_failure(judgement: &Judgement) -> String {
    match judgement.verdict {
        Verdict::Agree => "it does not fail, since all runs agree".to_owned(),
        Verdict::Flaky => format!("it fails only sometimes: {}", judgement.reason),
        verdict => format!("it is {verdict}: {}", judgement.reason),
    }
}

fn as_text(blame: &Blame, judgement: &Judgement, source: &str, part: &str) -> String {
    let mut lines = Vec::new();
    let mut row = |name: &str, text: &str| lines.push(format!("{name:12}{}", printable(text)));
    row(part, &blame.phase);
    if !blame.flags.is_empty() {
        row("cured by:", &blame.flags.join(", or "));
    }
    blame.rule.iter().for_each(|rule| row("rule:", rule));
    blame.rust_file.iter().for_each(|file| row("source:", file));
    match blame.alternatives.join(", ").as_str() {
        "" => row("confidence:", &blame.confidence.to_string()),
        others => row("confidence:", &format!("{}; also possible: {others}", blame.confidence)),
    }
    row("failure:", &format!("{}: {}", judgement.verdict, judgement.reason));
    for (index, sentence) in blame.evidence.iter().enumerate() {
        row(if index == 0 { "evidence:" } else { "" }, sentence);
    }
    lines.extend(blame.node.iter().flat_map(|node| node_lines(node, source)));
    lines.extend(blame.rewrite.iter().flat_map(|it| rewrite_lines(it, blame, source)));
    lines.join("\n")
}

fn detail(name: &str, text: &str) -> String {
    format!("  {name:10}{}", printable(text))
}

fn place_lines(function: &str, line: u32, source: &str) -> [String; 2] {
    let text = source.lines().nth((line as usize).saturating_sub(1)).unwrap_or_default();
    [detail("function:", function), detail("line:", &format!("{line}: {}", text.trim()))]
}

fn node_lines(node: &WrongNode, source: &str) -> Vec<String> {
    let mut lines = vec![format!("\nThe first wrong node {}", printable(&node.problem))];
    lines.extend(place_lines(&node.function, node.line, source));
    lines.extend(node.before.iter().map(|text| detail("before:", text)));
    lines.extend(node.after.iter().map(|text| detail("now:", text)));
    lines
}

fn rewrite_lines(rewrite: &WrongRewrite, blame: &Blame, source: &str) -> Vec<String> {
    let WrongRewrite { options, fuel, rule, phase, function, line, diff, .. } = rewrite;
    let is_guilty = blame.rule.as_ref() == Some(rule);
    let role = if is_guilty { "that makes the result wrong" } else { "that exposes the fault" };
    let mut lines = vec![format!("\nThe first rewrite {role}")];
    lines.push(detail("rule:", &format!("{rule} ({phase})")));
    lines.extend(place_lines(function, *line, source));
    lines.push(detail("passes:", &format!("{options} --opt-fuel {}", fuel - 1)));
    lines.push(detail("fails:", &format!("{options} --opt-fuel {fuel}")));
    lines.push(String::new());
    lines.extend(diff.lines().take(MAX_DIFF_LINES).map(str::to_owned));
    if let rest @ 1.. = diff.lines().count().saturating_sub(MAX_DIFF_LINES) {
        lines.push(format!("... and {rest} more lines, which --json has"));
    }
    lines
}
