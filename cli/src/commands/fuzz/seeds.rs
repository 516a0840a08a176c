//! What a campaign says about the files of `--corpus`.

use std::cmp::Reverse;

use birdstrike_campaign::{Example, Seeds, UnusableSeeds};
use birdstrike_oracle::internal::printable;

use crate::output::counted;

const MAX_NAMES: usize = 8;

pub fn as_text(Seeds { files, usable, throwing, untried, unusable }: &Seeds) -> String {
    let mut lines = vec![format!("--corpus: {usable} of {} usable", counted(*files, "file"))];
    if *throwing > 0 {
        lines.push(format!(
            "{throwing:>7} of those end with an uncaught error; their mutants run on"
        ));
    }
    if *untried > 0 {
        let advice = "a longer run tries more, and so does resuming with --corpus";
        lines.push(format!("{untried:>7} not tried: {advice}"));
    }
    for UnusableSeeds { reason, count, names, examples } in unusable {
        lines.push(format!("{count:>7} skipped: {}", reason.description()));
        if *count > examples.len() && !names.is_empty() {
            let mut names = Vec::from_iter(names);
            names.sort_by_key(|&(_, files)| Reverse(files));
            let shown =
                names.iter().take(MAX_NAMES).map(|(name, files)| format!("{name} ({files})"));
            lines.push(format!("          {}", printable(&Vec::from_iter(shown).join(", "))));
        }
        for Example { file, problem } in examples {
            lines.push(format!("          {}: {}", printable(file), printable(problem)));
        }
    }
    lines.join("\n")
}
