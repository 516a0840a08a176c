//! Which group a failing program belongs to, and what a group's first program reduces to.

use std::collections::BTreeSet;
use std::path::Path;

use birdstrike_oracle::internal::{
    Blame, Confidence, Failure, LimitFlags, fingerprint, read_source,
};
use birdstrike_oracle::{
    Ending, Header, Judgement, Limit, Overrides, Pool, Settings, Verdict, Worker, WorkerError,
};

use crate::reduction::reduce_failure;
use crate::{Error, Finding};

/// What the programs of one group share.
pub(crate) struct Cause {
    pub id: String,
    pub text: String,
    pub blame: Option<Blame>,
}

impl Cause {
    /// From the way in which the program failed.
    pub fn by_symptom(judgement: &Judgement) -> Cause {
        Cause::new(judgement.verdict.name(), judgement.cause().unwrap_or_default(), None)
    }

    /// From the blamed phase, for the failures whose symptom says little.
    pub fn by_blame(
        worker: &mut Worker,
        source: &str,
        judgement: &Judgement,
    ) -> Result<Cause, WorkerError> {
        if !runs_out_of_time(judgement)
            && let Some((source, failure)) = Failure::behind(judgement, source)
            && let Some(blame) = Blame::phase_of(&failure, worker, source)?
            && says_more_than_the_symptom(&blame, judgement)
        {
            return Ok(Cause::new(judgement.verdict.name(), blame.culprit(), Some(blame)));
        }
        Ok(Cause::by_symptom(judgement))
    }

    fn new(prefix: &str, text: String, blame: Option<Blame>) -> Cause {
        Cause { id: format!("{prefix}-{:08x}", fingerprint(&text) >> 32), text, blame }
    }
}

/// A panic's site says most if it lies in a compiler, unless the verifier shows where the IR broke.
/// Elsewhere it is only where a wrong value from compiled code happened to arrive.
fn says_more_than_the_symptom(blame: &Blame, judgement: &Judgement) -> bool {
    let is_compiler =
        |site: &str| ["optimizer", "jit", "cranelift"].iter().any(|it| site.contains(it));
    let compiler_panicked = judgement.actual().is_some_and(
        |run| matches!(&run.observation.ending, Ending::Crash { site, .. } if is_compiler(site)),
    );
    let is_verified = blame.confidence == Confidence::Certain && blame.phase != "baseline";
    blame.phase != "interpreter" && (!compiler_panicked || is_verified)
}

/// Each experiment on such a program would last until the time limit.
pub(crate) fn runs_out_of_time(judgement: &Judgement) -> bool {
    judgement.actual().is_some_and(|run| run.observation.ending == Ending::Limit(Limit::Time))
}

/// A group's reduced program.
pub(crate) struct Reproducer {
    pub text: String,
    pub reason: String,
    pub diff: String,
    pub blame: Option<Blame>,
    /// What other groups with the same cause are likely to reduce to.
    pub essence: Option<String>,
}

/// Reduces and blames the first original. `None` if that does not fail now, or cannot be reduced.
pub(crate) fn reproduce(
    pool: &mut Pool,
    finding: &Finding,
    settings: &Settings,
) -> Result<Option<Reproducer>, Error> {
    const MAX_TESTS: usize = 5000;
    /// Each candidate that still hangs lasts until its limit.
    const MAX_TESTS_OF_A_HANG: usize = 300;
    let Some(original) = finding.programs().next() else { return Ok(None) };
    let source = read_source(&original)?;
    let judgement = replay(pool.worker(), &original, &source, settings)?.ok();
    let judgement = judgement.filter(|it| it.verdict.is_finding() == finding.verdict.is_finding());
    let hangs = judgement.as_ref().is_some_and(runs_out_of_time);
    let Some((source, failure)) = judgement.as_ref().and_then(|it| Failure::behind(it, &source))
    else {
        return Ok(None);
    };
    let max_tests = if hangs { MAX_TESTS_OF_A_HANG } else { MAX_TESTS };
    let text = match reduce_failure(pool, source, failure, max_tests, &mut ()) {
        Ok(reduced) if reduced.is_complete => reduced.text,
        Ok(_) => return Err(WorkerError::Stopped.into()),
        Err(Error::Reduce(_)) => return Ok(None),
        Err(error) => return Err(error),
    };
    let judgement = replay(pool.worker(), &original, &text, settings)?.ok();
    let Some((shown, failure)) = judgement.as_ref().and_then(|it| Failure::behind(it, &text))
    else {
        return Ok(None);
    };
    let blame = if hangs { None } else { Blame::in_full(&failure, pool.worker(), shown)? };
    let is_wrong_output = matches!(finding.verdict, Verdict::Nonconformance | Verdict::OracleFault)
        && failure
            .judgement()
            .actual()
            .is_some_and(|run| run.observation.ending == Ending::Finished);
    let essence = match &blame {
        _ if is_wrong_output => Some(essence(failure.judgement(), &text)),
        Some(blame) if says_more_than_the_symptom(blame, failure.judgement()) => {
            Some(blame.culprit())
        }
        _ => None,
    };
    let (reason, diff) = (failure.judgement().reason.clone(), failure.judgement().diff());
    Ok(Some(Reproducer { text, reason, diff, blame, essence }))
}

/// Judges the program of a stored `file` under its header, as far as the command's `settings` allow.
/// The inner error says why it is skipped.
pub(crate) fn replay(
    worker: &mut Worker,
    file: &Path,
    source: &str,
    settings: &Settings,
) -> Result<Result<Judgement, String>, WorkerError> {
    match settings_for(file, source, settings) {
        Ok(settings) => worker.judge(source, &settings).map(Ok),
        Err(reason) => Ok(Err(reason)),
    }
}

fn settings_for(file: &Path, source: &str, command: &Settings) -> Result<Settings, String> {
    let Some(header) = Header::read(source).map_err(|error| error.to_string())? else {
        return Ok(command.clone());
    };
    check_subject(&header, command)?;
    let overrides = Overrides {
        subject: Some(command.subject.clone()),
        jurors: command.jurors.clone(),
        prelude: command.prelude.clone().filter(|_| header.prelude.is_some()),
        limits: LimitFlags::above_ceilings(command.limits),
        root: command.root.clone(),
    };
    header.settings(file, &overrides).map_err(|error| error.to_string())
}

/// Says why a stored program is skipped, if it is another subject's.
pub(crate) fn check_subject(header: &Header, command: &Settings) -> Result<(), String> {
    match &header.subject {
        Some(name) if *name != command.subject.to_string() => {
            Err(format!("its subject is {name}, and this command's is {}", command.subject))
        }
        _ => Ok(()),
    }
}

/// The engine that is wrong, and the operations of the reduced program.
fn essence(judgement: &Judgement, text: &str) -> String {
    let engine = judgement.actual().map(|run| run.engine.to_string()).unwrap_or_default();
    let operations: BTreeSet<String> = birdstrike_reducer::operations(text).unwrap_or_default();
    format!("{engine}: {}", Vec::from_iter(operations).join(" "))
}
