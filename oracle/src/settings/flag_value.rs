//! How each type of engine flag is written on a command line.

use std::num::NonZeroU32;

use birdstrike_engine::{BackEnd, CompiledPart, DeoptPoint, Phase, Tier};

use super::configuration::tier_name;

pub(super) trait FlagValue {
    /// What it is when the flag is not given.
    const ABSENT: Self;

    /// What follows the flag's name, or `None` if the flag is left out.
    fn after_name(&self) -> Option<String>;
}

impl FlagValue for bool {
    const ABSENT: Self = false;

    fn after_name(&self) -> Option<String> {
        self.then(String::new)
    }
}

impl FlagValue for Tier {
    const ABSENT: Self = Tier::Optimizing;

    fn after_name(&self) -> Option<String> {
        (*self != Self::ABSENT).then(|| format!(" {}", tier_name(*self)))
    }
}

impl FlagValue for Vec<String> {
    const ABSENT: Self = Vec::new();

    fn after_name(&self) -> Option<String> {
        (!self.is_empty()).then(|| format!(" {}", self.join(",")))
    }
}

/// An empty list is the flag alone, so the items have to follow an `=`.
impl FlagValue for Option<Vec<u32>> {
    const ABSENT: Self = None;

    fn after_name(&self) -> Option<String> {
        let items = Vec::from_iter(self.as_ref()?.iter().map(u32::to_string)).join(",");
        Some(if items.is_empty() { items } else { format!("={items}") })
    }
}

macro_rules! single_values {
    ($($type:ty),*) => {$(
        impl FlagValue for Option<$type> {
            const ABSENT: Self = None;

            fn after_name(&self) -> Option<String> {
                self.map(|value| format!(" {value}"))
            }
        }
    )*};
}

single_values!(u32, u64, NonZeroU32, DeoptPoint, Phase, CompiledPart, BackEnd);
