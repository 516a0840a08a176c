//! Spends a campaign on the programs that reach one rule or phase of the optimizer.
//!
//! Programs that reach it are kept as parents of their own, and most of their mutants reach it too.

use std::str::FromStr;

use birdstrike_engine::compilation::{BYTECODE, views};
use birdstrike_engine::rewrites;
use birdstrike_oracle::{Activity, Judgement};
use serde::{Deserialize, Serialize};

/// The rest of the programs look for other ways to the focus.
const MAX_MUTANT_PERCENT: u64 = 85;

/// A rule or a phase.
#[derive(Clone, Debug)]
pub struct Focus {
    name: String,
    /// Empty for a phase that has none, and so works on every function that is optimized.
    rules: Vec<&'static str>,
}

impl FromStr for Focus {
    type Err = String;

    fn from_str(name: &str) -> Result<Focus, String> {
        let rules = rewrites().filter(|rule| rule.name == name || rule.phase == name);
        let rules: Vec<_> = rules.map(|rule| rule.name).collect();
        let phases = || views().filter(|&view| view != BYTECODE);
        if !rules.is_empty() || phases().any(|phase| phase == name) {
            return Ok(Focus { name: name.to_owned(), rules });
        }
        let mut phases: Vec<_> = phases().chain(rewrites().map(|rule| rule.phase)).collect();
        phases.sort_unstable();
        phases.dedup();
        let shares_a_word =
            |rule: &&str| rule.split('-').any(|it| name.split('-').any(|w| w == it));
        let similar: Vec<_> = rewrites().map(|rule| rule.name).filter(shares_a_word).collect();
        let mut problem = "the optimizer has no rule or phase of this name".to_owned();
        if !similar.is_empty() {
            problem += &format!("\n\nSimilar rules: {}", similar.join(", "));
        }
        Err(format!("{problem}\n\nPhases: {}", phases.join(", ")))
    }
}

impl Focus {
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn is_reached_in(&self, judgement: &Judgement) -> bool {
        let reaches = |activity: &Activity| match &self.rules[..] {
            [] => activity.optimized_compilations > 0,
            rules => rules.iter().any(|&rule| activity.rewrites.get(rule).is_some_and(|&n| n > 0)),
        };
        judgement.runs.iter().any(|run| reaches(&run.observation.activity))
    }
}

/// How often the focus is reached by programs that were not made to reach it.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Chance {
    pub programs: u64,
    pub reached: u64,
}

impl Chance {
    /// The share of programs to make from those that reached the focus. New programs are more varied
    /// than mutants, so it is small for a focus that most programs reach anyway.
    pub fn mutant_percent(&self) -> u64 {
        MAX_MUTANT_PERCENT * self.programs.saturating_sub(self.reached) / self.programs.max(1)
    }
}
