//! Where two observations first differ, and whether a touch excuses that.

use crate::{Ending, Limit, Observation, Touch};

/// The first thing in which two observations differ.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Difference {
    /// Both printed something at this index, but not the same.
    Print(usize),
    /// After this many equal prints, one of them ended while the other went on or ended otherwise.
    Ending(usize),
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
            || left.ending.kind() != right.ending.kind()
        {
            Some(Difference::Ending(equal))
        } else {
            None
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
            Difference::Print(position) | Difference::Ending(position) => *position,
            Difference::Global(_) | Difference::Steps => usize::MAX,
        }
    }

    /// The first of `touches`, if it came before this difference could be seen.
    pub fn excuse<'a>(&self, touches: impl IntoIterator<Item = &'a Touch>) -> Option<&'a Touch> {
        let first = touches.into_iter().min_by_key(|touch| touch.prints_before)?;
        (first.prints_before <= self.position()).then_some(first)
    }

    pub fn describe(&self) -> String {
        match self {
            Difference::Print(index) => format!("at print {}", index + 1),
            Difference::Ending(_) => "in where or how it ends".to_owned(),
            Difference::Global(name) => format!("in the global `{name}`"),
            Difference::Steps => "in its number of calls and loop iterations".to_owned(),
        }
    }
}
