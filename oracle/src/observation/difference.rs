//! Where two observations first differ, and whether a touch excuses that.

use super::{Ending, Limit, Observation, Touch};
use crate::syntax::counters::is_mark;

/// Starts the first value of a run that differs in its statement counters, whose places say nothing
/// in another program.
pub(crate) const ANOTHER_PATH: &str = "another path, ";

/// The first thing in which two observations differ.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Difference {
    /// Both printed something at this index, but not the same.
    Print(usize),
    /// After this many equal prints, one of them ended while the other went on or ended otherwise.
    Ending(usize),
    /// Both finished after this many equal prints, but with other unhandled rejections.
    Rejections(usize),
    Global(String),
    Steps,
}

impl Difference {
    /// Compares what any engine lets us see.
    pub fn between_engines(left: &Observation, right: &Observation) -> Option<Difference> {
        let equal = left.prints.iter().zip(&right.prints).take_while(|(l, r)| l == r).count();
        if equal < left.prints.len().min(right.prints.len()) {
            Some(Difference::Print(equal))
        } else if left.prints.len() != right.prints.len()
            || !left.ending.matches(&right.ending)
            || left.throws_other_text_than(right)
        {
            Some(Difference::Ending(equal))
        } else {
            let [left, right] = [left.unhandled()?, right.unhandled()?];
            let are_alike =
                left.len() == right.len() && left.iter().zip(right).all(|(a, b)| a.matches(b));
            (!are_alike).then_some(Difference::Rejections(equal))
        }
    }

    /// Compares two runs of our own engine, whose globals and steps have to match as well.
    pub fn between_tiers(reference: &Observation, tier: &Observation) -> Option<Difference> {
        // Neither run ended, and time and memory stop a run at no particular step.
        if matches!(reference.ending, Ending::Limit(_))
            && matches!(tier.ending, Ending::Limit(Limit::Time | Limit::Memory))
        {
            return None;
        }
        let first = Difference::between_engines(reference, tier);
        if first.is_some() || !reference.ending.is_conclusive() {
            return first;
        }
        let mut names = reference.globals.keys().chain(tier.globals.keys());
        match names.find(|&name| reference.globals.get(name) != tier.globals.get(name)) {
            Some(name) => Some(Difference::Global(name.clone())),
            None if tier.activity.skips_steps => None,
            None => (reference.activity.steps != tier.activity.steps).then_some(Difference::Steps),
        }
    }

    /// How many prints were equal before the difference.
    pub fn position(&self) -> usize {
        match self {
            Difference::Print(position)
            | Difference::Ending(position)
            | Difference::Rejections(position) => *position,
            Difference::Global(_) | Difference::Steps => usize::MAX,
        }
    }

    /// The first of `touches`, if it came before this difference could be seen.
    pub fn excuse<'a>(&self, touches: impl IntoIterator<Item = &'a Touch>) -> Option<&'a Touch> {
        let first = touches.into_iter().min_by_key(|touch| touch.prints_before)?;
        (first.prints_before <= self.position()).then_some(first)
    }

    /// The first values that differ: a word that each run printed, or else how it went on.
    pub fn first_values(&self, runs: [&Observation; 2]) -> [String; 2] {
        let lines = runs.map(|run| run.prints.get(self.position()));
        if self.is_between_marks(runs) {
            return runs.map(|run| format!("{ANOTHER_PATH}{}", run.outcome()));
        }
        match lines {
            [Some(left), Some(right)] => differing_words(left, right).map(str::to_owned),
            _ => runs.map(Observation::outcome),
        }
    }

    /// Whether only statement counters show it.
    pub fn is_between_marks(&self, runs: [&Observation; 2]) -> bool {
        runs.iter().filter_map(|run| run.prints.get(self.position())).any(|line| is_mark(line))
    }

    pub fn describe(&self, runs: [&Observation; 2]) -> String {
        match self {
            _ if self.is_between_marks(runs) => {
                "in the statements that lead to its error".to_owned()
            }
            Difference::Print(index) => format!("at print {}", index + 1),
            Difference::Ending(_) => "in where or how it ends".to_owned(),
            Difference::Rejections(_) => "in its unhandled rejections".to_owned(),
            Difference::Global(name) => format!("in the global `{name}`"),
            Difference::Steps => "in its number of calls and loop iterations".to_owned(),
        }
    }
}

fn differing_words<'a>(left: &'a str, right: &'a str) -> [&'a str; 2] {
    let words = |line: &'a str| line.split(|c: char| !c.is_alphanumeric() && !"-+.".contains(c));
    let pair = words(left).zip(words(right)).find(|(left, right)| left != right);
    pair.unwrap_or_default().into()
}

/// What a printed word has in common with those that the same fault may give in other programs.
pub(crate) fn kind_of_value(word: &str) -> &str {
    match word {
        "0" | "-0" | "NaN" | "undefined" | "null" => word,
        "true" | "false" => "a boolean",
        _ if word.parse::<f64>().is_ok() => "a number",
        _ if word.ends_with("Error") => "an error",
        _ => "text",
    }
}
