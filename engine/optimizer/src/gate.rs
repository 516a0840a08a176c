//! The one gate that every optional rewrite of the optimizer passes. It counts the rewrite, spends a unit
//! of fuel on it, and can refuse it. With every rewrite refused, the generic paths still give right code.

use std::hash::Hash;
use std::panic::Location;

use birdstrike_base::events::signal;
use birdstrike_base::options::Options;
use birdstrike_base::phase::Phase;

use crate::ir::Origin;
use crate::rules::Rule;

/// Lives as long as its engine, so that fuel is spent across all compilations of a run.
pub struct Gate {
    is_disabled: Vec<bool>,
    fuel: Option<u64>,
    /// The one phase in which rewrites spend fuel, if not all do.
    fuelled_phase: Option<Phase>,
    /// The phase that is running.
    pub(crate) phase: Phase,
    /// The rewrites of the current compilation, in order.
    pub fired: Vec<Firing>,
    /// For each of those whose subject is known, a hash of the rule and that subject.
    pub signals: Vec<u32>,
}

/// One rewrite.
#[derive(Clone, Copy)]
pub struct Firing {
    pub rule: Rule,
    /// The instruction that it applied to.
    pub origin: Origin,
    /// The phase that was running. The rules of typed lowering also run in the next two.
    pub during: Phase,
    caller: &'static Location<'static>,
}

impl Firing {
    /// The Rust file and line of the rule, from the root of the repository.
    pub fn rust_line(&self) -> String {
        let file = self.caller.file().replace('\\', "/");
        let in_crate = file.rsplit_once("src/").map_or(&*file, |(_, path)| path);
        format!("{}/{in_crate}:{}", crate::SOURCE_FOLDER, self.caller.line())
    }
}

impl Gate {
    pub fn new(options: &Options) -> Gate {
        let is_named = |rule: Rule| {
            options.disabled.iter().any(|name| name == rule.name() || name == rule.phase())
        };
        Gate {
            is_disabled: Rule::all().map(is_named).collect(),
            fuel: options.opt_fuel,
            fuelled_phase: options.opt_fuel_phase,
            phase: Phase::FIRST,
            fired: Vec::new(),
            signals: Vec::new(),
        }
    }

    /// For the compiler of regular expressions, which counts its own rewrites and spends no fuel.
    pub fn is_enabled(&self, rule: Rule) -> bool {
        !self.is_disabled[rule as usize]
    }

    /// Ask last, once the rewrite is known to apply.
    #[track_caller]
    pub(crate) fn allows(&mut self, rule: Rule, origin: Origin) -> bool {
        if self.is_disabled[rule as usize] {
            return false;
        }
        if let Some(fuel) = &mut self.fuel
            && self.fuelled_phase.is_none_or(|phase| phase == self.phase)
        {
            let Some(rest) = fuel.checked_sub(1) else { return false };
            *fuel = rest;
        }
        self.fired.push(Firing { rule, origin, during: self.phase, caller: Location::caller() });
        true
    }

    /// Like [`Gate::allows`], and tells the fuzzer what kind of thing the rule applied to.
    #[track_caller]
    pub(crate) fn allows_on(&mut self, rule: Rule, origin: Origin, subject: impl Hash) -> bool {
        let allows = self.allows(rule, origin);
        self.signals.extend(allows.then(|| signal((rule as u8, subject))));
        allows
    }
}
