//! A short description that failures with the same likely cause share.
//!
//! One fault shows in many values, so a cause leaves out all that depends on the program.

use birdstrike_engine::Tier;

use crate::configuration::tier_name;
use crate::difference::Difference;
use crate::{Ending, Observation, Run};

/// Describes what is wrong with `actual`.
pub(crate) fn describe(expected: Option<&Run>, actual: &Run) -> String {
    let who = match (&actual.configuration, actual.tier()) {
        (Some(flags), Some(Tier::Optimizing)) if flags.forces_deopts() => {
            "optimizing with forced deopts".to_owned()
        }
        (_, Some(tier)) => tier_name(tier).to_owned(),
        (_, None) if expected.is_some_and(|it| it.engine == actual.engine) => actual.label(),
        (_, None) => actual.label().split(' ').next().unwrap_or_default().to_owned(),
    };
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
fn contrast(expected: &Observation, actual: &Observation) -> String {
    let Some(Difference::Print(index)) = Difference::between_engines(expected, actual) else {
        return format!("{} for {}", actual.ending.kind(), expected.ending.kind());
    };
    let mut pairs = words(&actual.prints[index]).zip(words(&expected.prints[index]));
    let (got, wanted) = pairs.find(|(got, wanted)| got != wanted).unwrap_or_default();
    format!("{} for {}", kind_of(got), kind_of(wanted))
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| !c.is_alphanumeric() && !matches!(c, '-' | '+' | '.'))
}

fn kind_of(word: &str) -> &str {
    match word {
        "0" | "-0" | "NaN" | "undefined" | "null" => word,
        "true" | "false" => "a boolean",
        _ if word.parse::<f64>().is_ok() => "a number",
        _ if word.ends_with("Error") => "an error",
        _ => "text",
    }
}
