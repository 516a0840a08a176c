//! Programs that the oracle judges: generated ones, the project's own, and V8's tests.

use std::fs;
use std::path::{Path, PathBuf};

use birdstrike_generator::internal::HELPERS;
use birdstrike_oracle::internal::read_source;
use birdstrike_oracle::{
    Configuration, Ending, Limit, Limits, Observation, Plan, Prelude, Settings, Verdict, oracle_hook,
};
use serde::{Deserialize, Serialize};

use crate::protocol::{CleanRun, Kill, Kind, Outcome, Program};
use crate::{Meter, SUITE_STEPS};

/// What the clean engine made of a program.
#[derive(Serialize, Deserialize)]
struct Answer {
    interpreter: Observation,
    /// The interpreter's come first.
    flags: Vec<Configuration>,
}

pub fn settings(program: &Program) -> Settings {
    let mut settings = Settings::default();
    settings.limits = Limits::for_generated_programs();
    settings.module = Some(program.path.clone())
        .filter(|path| path.extension().is_some_and(|extension| extension == "mjs"));
    match &program.kind {
        Kind::Generated => {
            (settings.warms_itself_up, settings.helpers) = (true, HELPERS);
        }
        Kind::Written => settings.configuration = Some(Configuration::default()),
        Kind::V8 { harness } => {
            settings.plan = Plan::Quick;
            settings.limits.max_steps = SUITE_STEPS;
            settings.prelude = Some(Prelude::read(harness).expect("the harness can be read"));
        }
        Kind::Test262 { .. } => unreachable!("test262 has its own rules"),
    }
    settings
}

pub fn survey(program: &Program, answer: &Path, mut meter: Meter) -> Option<Vec<CleanRun>> {
    let source = read_source(&program.path).ok()?;
    let (mut runs, mut flags) = (Vec::new(), Vec::new());
    let interpreter = oracle_hook::run_plan(&source, &settings(program), |configuration| {
        let run = meter.lap();
        if let Some(configuration) = configuration {
            runs.push(run);
            flags.push(configuration);
        }
    })?;
    if matches!(program.kind, Kind::V8 { .. }) && interpreter.ending != Ending::Finished {
        return None;
    }
    let json = serde_json::to_vec(&Answer { interpreter, flags }).expect("an answer is plain data");
    fs::write(answer, json).expect("the answer can be stored");
    Some(runs)
}

/// One program under a mutant.
pub struct MutantRun {
    pub path: PathBuf,
    source: String,
    settings: Settings,
    is_generated: bool,
    answer: Answer,
    /// A campaign compares the tiers with the mutant's own interpreter, where that is infected.
    mutated_interpreter: Option<Observation>,
}

impl MutantRun {
    pub fn load(program: &Program, answer: &Path) -> Option<MutantRun> {
        Some(MutantRun {
            path: program.path.clone(),
            source: read_source(&program.path).ok()?,
            settings: settings(program),
            is_generated: matches!(program.kind, Kind::Generated),
            answer: serde_json::from_slice(&fs::read(answer).ok()?).ok()?,
            mutated_interpreter: None,
        })
    }

    pub fn run(&mut self, index: usize) -> Outcome {
        let flags = &self.answer.flags[index];
        let seen = oracle_hook::observe(&self.source, &self.settings, flags);
        match seen.ending {
            Ending::Crash { .. } => return Outcome::Killed(Kill::Crash),
            Ending::SelfCheck { .. } => return Outcome::Killed(Kill::SelfCheck),
            _ if index == 0 => return self.judge_interpreter(seen),
            _ => {}
        }
        let interpreter = self.mutated_interpreter.as_ref().unwrap_or(&self.answer.interpreter);
        match oracle_hook::finding(interpreter, flags, seen) {
            Some(Verdict::Hang) => Outcome::Killed(Kill::Hang),
            Some(_) => Outcome::Killed(Kill::TiersDiffer),
            None => Outcome::Survived,
        }
    }

    fn judge_interpreter(&mut self, mut seen: Observation) -> Outcome {
        let right = &self.answer.interpreter;
        // A test's harness reads the stack of a failed assertion, which must not excuse the failure.
        if !self.is_generated {
            seen.touches.clear();
        }
        seen.touches.extend(right.touches.iter().cloned());
        let outcome = match seen.ending {
            Ending::Limit(Limit::Steps) if self.is_generated && seen.touches.is_empty() => {
                Outcome::Killed(Kill::Hang)
            }
            Ending::Limit(_) => Outcome::Stalled,
            _ if oracle_hook::is_outvoted(&seen, right) => Outcome::Killed(Kill::WrongOutput),
            _ => Outcome::Survived,
        };
        self.mutated_interpreter = Some(seen);
        outcome
    }
}
