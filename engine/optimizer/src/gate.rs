//! The one gate that every optional rewrite passes. It counts the rewrite, spends a unit of fuel
//! on it, and can refuse it. With every rewrite refused, the generic paths still give right code.

use std::hash::Hash;

use birdstrike_base::events::signal;

use crate::ir::Origin;
use crate::rules::Rule;

/// Lives as long as its engine, so that fuel is spent across all compilations of a run.
pub struct Gate {
    is_disabled: Vec<bool>,
    fuel: Option<u64>,
    /// The rewrites of the current compilation, in order, and where each applied.
    pub fired: Vec<(Rule, Origin)>,
    /// For each of those whose subject is known, a hash of the rule and that subject.
    pub signals: Vec<u32>,
}

impl Gate {
    /// `disabled` holds names of rules and of phases.
    pub fn new(disabled: &[String], fuel: Option<u64>) -> Gate {
        let is_named =
            |rule: Rule| disabled.iter().any(|name| name == rule.name() || name == rule.phase());
        let is_disabled = Rule::all().map(is_named).collect();
        Gate { is_disabled, fuel, fired: Vec::new(), signals: Vec::new() }
    }

    /// Ask last, once the rewrite is known to apply.
    pub(crate) fn allows(&mut self, rule: Rule, origin: Origin) -> bool {
        if self.is_disabled[rule as usize] || self.fuel == Some(0) {
            return false;
        }
        self.fuel = self.fuel.map(|fuel| fuel - 1);
        self.fired.push((rule, origin));
        true
    }

    /// Like [`Gate::allows`], and tells the fuzzer what kind of thing the rule applied to.
    pub(crate) fn allows_on(&mut self, rule: Rule, origin: Origin, subject: impl Hash) -> bool {
        let allows = self.allows(rule, origin);
        self.signals.extend(allows.then(|| signal((rule as u8, subject))));
        allows
    }
}
