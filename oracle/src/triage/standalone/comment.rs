//! The comment at the top of a standalone file.

use std::path::Path;

use super::Commands;
use crate::judgement::Judgement;
use crate::observation::{Ending, Run};
use crate::settings::Profile;
use crate::text::{escaped, printable};

const MAX_LINES: usize = 8;

/// The engine's version, and each command with its output.
pub(super) fn of(
    judgement: &Judgement,
    profile: &Profile,
    commands: &Commands,
    are_both_wrong: bool,
    file_name: &str,
) -> String {
    let [actual, expected] = [judgement.actual(), judgement.expected()].map(|it| it.map(output));
    let (actual, expected) = (actual.unwrap_or_default(), expected.unwrap_or_default());
    let equal = actual.iter().zip(&expected).take_while(|(left, right)| left == right).count();
    let skipped = if actual.len().max(expected.len()) > MAX_LINES { equal } else { 0 };

    let unknown = || format!("{}, of unknown version", profile.name());
    let mut lines = vec![profile.version().map_or_else(unknown, str::to_owned), String::new()];
    let command = |words: &[String]| {
        // The reader has the shell in another folder.
        let shell = &profile.command[0];
        let name = Path::new(shell).file_name().unwrap_or_default().to_string_lossy();
        let words = words.iter().map(|word| if word == shell { &name } else { word.as_str() });
        let quote = |word: &str| {
            let is_plain = word.chars().all(|c| c.is_ascii_alphanumeric() || "-_=./".contains(c));
            if is_plain {
                word.to_owned()
            } else {
                shlex::try_quote(&escaped(word)).unwrap_or_default().into()
            }
        };
        Vec::from_iter(words.chain([file_name]).map(quote)).join(" ")
    };
    let label = if are_both_wrong { "Different, and not right either" } else { "Right" };
    // A juror may have a fault of its own, further on or by chance at the same place.
    let jury =
        if are_both_wrong { "Another engine gives:" } else { "Right, as other engines give it:" };
    let right = commands
        .expected
        .as_ref()
        .map_or_else(|| jury.to_owned(), |words| format!("{label}: {}", command(words)));
    for (title, output) in
        [(format!("Wrong: {}", command(&commands.actual)), actual), (right, expected)]
    {
        lines.push(title);
        lines.extend((skipped > 0).then(|| format!("  [{skipped} lines, the same in both]")));
        let shown = output.iter().skip(skipped).take(MAX_LINES);
        lines.extend(shown.map(|line| format!("  {}", printable(line))));
        lines.extend((output.len() > skipped + MAX_LINES).then(|| "  [and more]".to_owned()));
        lines.extend(output.is_empty().then(|| "  [no output]".to_owned()));
    }
    String::from_iter(
        lines.iter().map(|line| format!("// {}", escaped(line)).trim_end().to_owned() + "\n"),
    ) + "\n"
}

fn output(run: &Run) -> Vec<String> {
    let ending = match run.ending() {
        Ending::Finished => None,
        Ending::Limit(_) => Some("[does not end]".to_owned()),
        crash @ Ending::Crash { .. } => Some(format!("[{crash}]")),
        ending => Some(format!("[{}]", ending.kind())),
    };
    run.observation.prints.iter().cloned().chain(ending).collect()
}
