//! `birdstrike blame`

use std::path::PathBuf;

use birdstrike_oracle::internal::{Blame, Failure, WrongRewrite, printable};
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
    match blame.alternatives.join(", ").as_str() {
        "" => row("confidence:", &blame.confidence.to_string()),
        others => row("confidence:", &format!("{}; also possible: {others}", blame.confidence)),
    }
    row("failure:", &format!("{}: {}", judgement.verdict, judgement.reason));
    for (index, sentence) in blame.evidence.iter().enumerate() {
        row(if index == 0 { "evidence:" } else { "" }, sentence);
    }
    let Some(rewrite) = &blame.rewrite else { return lines.join("\n") };

    let WrongRewrite { options, fuel, rule, phase, function, line, diff } = rewrite;
    let is_guilty = blame.rule.as_ref() == Some(rule);
    let role = if is_guilty { "that makes the result wrong" } else { "that exposes the fault" };
    let mut details = Vec::new();
    let mut row = |name: &str, text: &str| details.push(format!("  {name:10}{}", printable(text)));
    row("rule:", &format!("{rule} ({phase})"));
    row("function:", function);
    let text = source.lines().nth((*line as usize).saturating_sub(1)).unwrap_or_default();
    row("line:", &format!("{line}: {}", text.trim()));
    row("passes:", &format!("{options} --opt-fuel {}", fuel - 1));
    row("fails:", &format!("{options} --opt-fuel {fuel}"));
    lines.push(format!("\nThe first rewrite {role}"));
    lines.extend(details);
    lines.push(String::new());
    lines.extend(diff.lines().take(MAX_DIFF_LINES).map(str::to_owned));
    if let rest @ 1.. = diff.lines().count().saturating_sub(MAX_DIFF_LINES) {
        lines.push(format!("... and {rest} more lines, which --json has"));
    }
    lines.join("\n")
}
