//! A short description that failures with the same likely cause share.
//!
//! One fault shows in many values, so a cause leaves out all that depends on the program.

use std::cmp::Ordering;

use birdstrike_engine::Tier;

use crate::judgement::Judgement;
use crate::observation::{Difference, Ending, Observation, Run, kind_of_value};
use crate::settings::configuration::tier_name;
use crate::text::printable;

impl Judgement {
    /// A line that failures with the same likely cause share.
    #[doc(hidden)]
    pub fn cause(&self) -> Option<String> {
        Some(printable(&describe(self.expected(), self.actual()?, contrast_kinds)))
    }

    /// The same with the values themselves, which tell a reader more once the program is reduced.
    #[doc(hidden)]
    pub fn title(&self) -> Option<String> {
        Some(printable(&describe(self.expected(), self.actual()?, contrast_values)))
    }
}

/// Describes what is wrong with `actual`.
fn describe(
    expected: Option<&Run>,
    actual: &Run,
    contrast: fn(&Observation, &Observation) -> String,
) -> String {
    let who = match (&actual.configuration, actual.tier()) {
        (Some(flags), Some(Tier::Middle | Tier::Optimizing)) if flags.forces_deopts() => {
            "optimizing with forced deopts".to_owned()
        }
        (_, Some(tier)) => tier_name(tier).to_owned(),
        (_, None) => actual.label().split(' ').next().unwrap_or_default().to_owned(),
    };
    // An outside engine's flags are drawn, so they say nothing of the cause.
    match (actual.ending(), expected) {
        (Ending::Crash { site, .. }, _) if actual.shell.is_some() => format!("{who}: {site}"),
        (Ending::Crash { site, .. }, _) => format!("{}: {site}", actual.engine),
        (Ending::SelfCheck { phase, .. }, _) => format!("self-check in {phase}"),
        (Ending::Limit(_), _) => format!("{who}: does not end"),
        (_, Some(expected))
            if actual.configuration.is_none() || expected.engine != actual.engine =>
        {
            format!("{who}: {}", contrast(&expected.observation, &actual.observation))
        }
        _ => format!("{who}: wrong result"),
    }
}

/// The kinds of the first two values that differ, such as `0 for -0`.
fn contrast_kinds(expected: &Observation, actual: &Observation) -> String {
    let difference = Difference::between_engines(expected, actual);
    let Some(difference @ Difference::Print(_)) = difference else {
        return format!("{} for {}", actual.outcome(), expected.outcome());
    };
    let [got, wanted] = difference.first_values([actual, expected]);
    format!("{} for {}", kind_of_value(&got), kind_of_value(&wanted))
}

/// Such as ``prints `0` instead of `-0` ``.
fn contrast_values(expected: &Observation, actual: &Observation) -> String {
    const MAX_CHARACTERS: usize = 24;
    let quoted = |word: String| match word.char_indices().nth(MAX_CHARACTERS) {
        _ if word.is_empty() => "nothing".to_owned(),
        Some((end, _)) => format!("`{}...`", &word[..end]),
        None => format!("`{word}`"),
    };
    let (got, wanted) = (actual.outcome(), expected.outcome());
    match Difference::between_engines(expected, actual) {
        Some(difference) if difference.is_between_marks([actual, expected]) && got == wanted => {
            format!("{got} at another place")
        }
        Some(it @ Difference::Print(_)) if !it.is_between_marks([actual, expected]) => {
            let lines = [actual, expected].map(|run| run.prints[it.position()].clone());
            let words = it.first_values([actual, expected]);
            let are_short = lines.iter().all(|line| line.len() <= MAX_CHARACTERS);
            let [got, wanted] =
                if are_short || words[0] == words[1] { lines } else { words }.map(quoted);
            format!("prints {got} instead of {wanted}")
        }
        _ if got != wanted => format!("{got} instead of {wanted}"),
        _ => match actual.prints.len().cmp(&expected.prints.len()) {
            Ordering::Greater => "prints too many lines".to_owned(),
            Ordering::Less => "prints too few lines".to_owned(),
            Ordering::Equal => format!("{got} with another value"),
        },
    }
}
