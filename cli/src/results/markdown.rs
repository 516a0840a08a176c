//! A job summary. Text from a program appears only inside code spans and code blocks.

use birdstrike_oracle::internal::escaped;

use super::text::excerpt;
use super::{Case, Results, Status};
use crate::output::{counted, visible};

const MAX_PROGRAM_LINES: usize = 60;
/// GitHub drops a step's summary if it has over 1 MiB.
const MAX_BYTES: usize = 300 << 10;

pub fn render(results: &Results) -> String {
    let mut counts = vec![counted(results.count(Status::Failed), "finding")];
    for (status, label) in
        [(Status::Known, "known"), (Status::Error, "not judged"), (Status::Skipped, "not compared")]
    {
        let count = results.count(status);
        counts.extend((count > 0).then(|| format!("{count} {label}")));
    }
    let (command, headline) = (results.command, span(&results.headline));
    let mut text = format!("## Birdstrike {command}: {}\n\n{headline}\n\n", counts.join(", "));

    let mut cases: Vec<_> = results.cases.iter().filter(|it| it.status != Status::Passed).collect();
    cases.sort_by_key(|case| case.status);
    for (index, case) in cases.iter().enumerate() {
        if text.len() > MAX_BYTES {
            return text + &format!("\n... and {} more.\n\n", cases.len() - index);
        }
        text += &if case.status == Status::Failed { section(case) } else { item(case) };
    }
    text + "\n"
}

/// A report for the tracker of an outside engine.
pub fn for_tracker(summary: &str, facts: &[String], file: &str) -> String {
    let facts = String::from_iter(facts.iter().map(|fact| format!("- {}\n", span(fact))));
    let (file, fence) = (visible(file.trim_end()), fence(file, 3));
    let advice = "Save this as `standalone.js`. Its comment has the commands and their outputs.";
    format!("{}\n\n{advice}\n\n{fence}js\n{file}\n{fence}\n\n{facts}", span(summary))
}

fn section(case: &Case) -> String {
    let mut text = format!("### {}: {}\n\n", case.verdict, span(&case.name));
    text += &format!("- reason: {}\n", span(&case.reason));
    for (label, value) in &case.facts {
        text += &format!("- {label}: {}\n", span(value));
    }
    let program = excerpt(&case.program, MAX_PROGRAM_LINES);
    for (language, code) in [("js", &program), ("diff", &case.diff), ("sh", &case.replay)] {
        if !code.is_empty() {
            let (code, fence) = (visible(code.trim_end_matches('\n')), fence(code, 3));
            text += &format!("\n{fence}{language}\n{code}\n{fence}\n");
        }
    }
    text + "\n"
}

fn item(case: &Case) -> String {
    let known = if case.status == Status::Known { "known " } else { "" };
    format!("- {known}{} {}: {}\n", case.verdict, span(&case.name), span(&case.reason))
}

fn span(text: &str) -> String {
    let fence = fence(text, 1);
    format!("{fence} {} {fence}", escaped(text))
}

/// More backticks than `text` has in a row, so that it cannot close them.
fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(least.max(longest + 1))
}
