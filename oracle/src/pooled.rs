//! Full verdicts, on worker processes: a plan, then triage, then a fresh worker's confirmation.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use crate::judgement::Judgement;
use crate::observation::{Ending, Run};
use crate::plan;
use crate::settings::Settings;
use crate::triage::{dissent, touches};
use crate::verdict::Verdict;
use crate::workers::{Pool, Worker, WorkerError};

impl Worker {
    /// Runs `source` in all the ways that `settings` ask for, and gives the verdict.
    pub fn judge(&mut self, source: &str, settings: &Settings) -> Result<Judgement, WorkerError> {
        let judgement = plan::compare(self, source, settings)?;
        self.check_shells(&judgement)?;
        let judgement = touches::retry_without(self, source, judgement)?;
        let judgement = dissent::explain(self, source, judgement)?;
        let judgement = plan::repetition::repeat_cold_calls(self, source, judgement)?;
        let judgement = plan::confirm(self, source, judgement)?;
        let may_be_due_to_realm = settings.subject.profile().is_some_and(|it| it.inexact_realms);
        if judgement.verdict == Verdict::Flaky && may_be_due_to_realm && !settings.avoids_realms {
            return self.judge(source, &Settings { avoids_realms: true, ..settings.clone() });
        }
        // The set-up may also have broken during those later runs.
        if judgement.verdict.is_finding() {
            self.check_shells(&judgement)?;
        }
        Ok(judgement)
    }

    /// The tiers of an outside subject in which the program's functions run, under the flags of
    /// `judgement`. It takes runs of its own, since the tests for a tier change what is compiled.
    #[doc(hidden)]
    pub fn tiers_reached(
        &mut self,
        source: &str,
        judgement: &Judgement,
    ) -> Result<BTreeSet<String>, WorkerError> {
        plan::shell::tiers_reached(self, source, judgement)
    }

    /// Fails if what an outside engine did may say more about its set-up than about the program.
    fn check_shells(&mut self, judgement: &Judgement) -> Result<(), WorkerError> {
        let settings = &judgement.settings;
        if let Some(profile) = settings.profiles().find(|it| !it.is_unchanged()) {
            let problem = "has changed or gone since it was read; start again to use it";
            return Err(WorkerError::Profile(format!("{} {problem}", profile.origin())));
        }
        // A shell that is gone from behind its wrapper looks like one that parses nothing.
        let has_failed = |run: &Run| run.shell.is_some() && !run.ending().has_run();
        let parses = !matches!(judgement.reference().ending(), Ending::Syntax(_));
        if judgement.verdict.is_finding() || parses && judgement.runs.iter().any(has_failed) {
            self.try_shells_again(settings)?;
        }
        Ok(())
    }
}

impl Pool {
    /// Judges all `sources` in parallel.
    pub fn judge_all(
        &mut self,
        sources: &[impl AsRef<str> + Sync],
        settings: &Settings,
    ) -> Result<Vec<Judgement>, WorkerError> {
        let mut judgements = Vec::with_capacity(sources.len());
        self.for_each(
            sources,
            |worker, source| worker.judge(source.as_ref(), settings),
            |_, judgement| {
                judgements.push(judgement?);
                Ok::<_, WorkerError>(ControlFlow::Continue(()))
            },
        )?;
        Ok(judgements)
    }
}
