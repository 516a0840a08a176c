//! Finds the builds of an engine that have a failure.
//!
//! A failure may begin, end and come back, and a build may be too old to run the program at all. So
//! no build's result is inferred from its neighbours': each one is tried.

use std::cmp::Reverse;
use std::ops::Range;

use birdstrike_oracle::internal::printable;
use birdstrike_oracle::{Header, Judgement, Verdict};

/// What one build does with the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    Passes,
    Fails,
    /// It has another failure, as when it lacks a feature.
    FailsOtherwise,
    /// Too little was compared.
    Unknown,
}

/// For each build, from its judgement. The failure that is looked for is the header's. Without one it
/// is the gravest, and of those the one that most builds share.
pub fn standings(judgements: &[Judgement], header: Option<&Header>) -> Vec<Standing> {
    let failures = Vec::from_iter(judgements.iter().map(|it| failure(&it.header())));
    let stored = header.and_then(failure);
    let builds_with =
        |wanted: &Failure| failures.iter().flatten().filter(|it| *it == wanted).count();
    // An error is what a build gives for a feature that it does not have yet.
    let is_error = |it: &Failure| it.1.contains("Error") || it.1.contains("syntax error");
    let gravest =
        failures.iter().flatten().min_by_key(|it| (it.0, is_error(it), Reverse(builds_with(it))));
    let wanted = stored.as_ref().or(gravest);
    let standing = |(failure, judgement): (&Option<Failure>, &Judgement)| match failure {
        Some(_) if failure.as_ref() == wanted => Standing::Fails,
        Some(_) => Standing::FailsOtherwise,
        None if matches!(judgement.verdict, Verdict::Agree | Verdict::OracleFault) => {
            Standing::Passes
        }
        None => Standing::Unknown,
    };
    failures.iter().zip(judgements).map(standing).collect()
}

/// The verdict, and the first line that is wrong.
type Failure = (Verdict, String);

fn failure(header: &Header) -> Option<Failure> {
    let verdict = header.verdict.filter(|&it| it.is_finding() && it != Verdict::Flaky)?;
    let line = printable(header.actual.first().map_or("", |line| line.trim()));
    // Builds word their errors differently, and a process that dies may lose its last lines.
    let line = match verdict {
        Verdict::Hang => "",
        Verdict::Crash if !line.starts_with('[') => "",
        Verdict::Crash => line.split(": signal").next().unwrap_or_default(),
        _ if line.starts_with('[') => line.split(':').next().unwrap_or_default(),
        _ => &line,
    };
    Some((verdict, line.to_owned()))
}

/// Each stretch from a build that fails to the last such before one that passes.
pub fn failing_ranges(standings: &[Standing]) -> Vec<Range<usize>> {
    let mut ranges: Vec<Range<usize>> = Vec::new();
    for index in (0..standings.len()).filter(|&it| standings[it] == Standing::Fails) {
        match ranges.last_mut().filter(|it| !standings[it.end..index].contains(&Standing::Passes)) {
            Some(range) => range.end = index + 1,
            None => ranges.push(index..index + 1),
        }
    }
    ranges
}

#[cfg(test)]
mod tests {
    use super::Standing::*;
    use super::*;

    #[test]
    fn only_a_build_that_passes_ends_a_range() {
        let standings = [Unknown, Fails, FailsOtherwise, Fails, Unknown, Passes, Fails];
        assert_eq!(failing_ranges(&standings), [1..4, 6..7]);
        assert!(failing_ranges(&[Passes, Unknown]).is_empty());
    }
}
