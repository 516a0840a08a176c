//! Runs the oracle's own `verify-rules` on a mutant.

use std::num::NonZeroUsize;

use birdstrike_oracle::internal::RuleCheck;
use birdstrike_oracle::{Pool, WorkerCommand};

/// The typer is checked in this process, so it needs the mutant on as well.
pub fn finds_a_counterexample(slot: u16, is_quick: bool) -> bool {
    let runner = std::env::current_exe().expect("the runner knows its own path");
    let command = WorkerCommand::new(runner, [&slot.to_string(), "worker"]);
    let check = RuleCheck { is_quick, ..RuleCheck::default() };
    let report = check.run(&mut Pool::new(&command, NonZeroUsize::MIN));
    report.is_ok_and(|report| report.counterexample.is_some())
}
