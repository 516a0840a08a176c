//! Replays stored programs, and reduces a group's first one.

use std::path::Path;

use birdstrike_oracle::internal::{Failure, LimitFlags, Standalone, read_source};
use birdstrike_oracle::{
    Header, Judgement, Overrides, Pool, Scope, Settings, Verdict, Worker, WorkerError,
};

use crate::cause::{Cause, Reproducer, runs_out_of_time};
use crate::excerpts::excerpts;
use crate::finding::STANDALONE_FILE;
use crate::reduction::reduce_keeping_failure;
use crate::signature::Signature;
use crate::{Error, Finding};

/// Reduces and blames the first original. `None` if that does not fail now, or cannot be reduced.
pub(crate) fn reproduce(
    pool: &mut Pool,
    finding: &Finding,
    settings: &Settings,
) -> Result<Option<Reproducer>, Error> {
    let Some(original) = finding.programs().next() else { return Ok(None) };
    let source = read_source(&original)?;
    let Ok(its_settings) = settings_for(&original, &source, settings) else { return Ok(None) };
    let mut judgement = pool.worker().judge(&source, &its_settings)?;
    // A replay tries flags that the campaign did not draw, and may meet another fault under those.
    if finding.verdict == Verdict::Nonconformance && judgement.verdict == Verdict::Miscompile {
        let mut before_jury = its_settings.clone();
        before_jury.scope = Scope::Jury;
        judgement = pool.worker().judge(&source, &before_jury)?;
    }
    if judgement.verdict.is_finding() != finding.verdict.is_finding() {
        return Ok(None);
    }
    let Some((text, _)) = reduce(pool, &source, &judgement, &its_settings)? else {
        return Ok(None);
    };
    // What is stored has to fail under its own header.
    let judgement = replay(pool.worker(), &original, &text, settings)?.ok();
    let Some((shown, failure)) = judgement.as_ref().and_then(|it| Failure::of(it, &text)) else {
        return Ok(None);
    };
    let reproducer = Reproducer::new(pool.worker(), &text, shown, &failure)?;
    // The group's own folder may go at any moment, if it joins another.
    let place = finding.path.with_file_name(STANDALONE_FILE);
    let standalone = Standalone::of(&failure, pool.worker(), &Header::detach(shown), &place)?;
    Ok(Some(Reproducer { standalone, ..reproducer }))
}

/// The standalone file for the `text` that a reduction under `settings` has given.
pub fn standalone_of(
    worker: &mut Worker,
    text: &str,
    settings: &Settings,
    path: &Path,
) -> Result<Option<Standalone>, Error> {
    let Ok(judgement) = replay(worker, path, text, settings)? else {
        return Ok(None);
    };
    let Some((shown, failure)) = Failure::of(&judgement, text) else { return Ok(None) };
    Ok(Standalone::of(&failure, worker, &Header::detach(shown), path)?)
}

/// Reduces and blames a program that has failed under `settings`. `None` if it cannot be reduced.
pub(crate) fn signature_of(
    worker: &mut Worker,
    source: &str,
    judgement: &Judgement,
    settings: &Settings,
) -> Result<Option<Signature>, Error> {
    let reduced = Pool::of_one(worker, |pool| reduce(pool, source, judgement, settings))?;
    let Some((text, failure)) = reduced else { return Ok(None) };
    Ok(Reproducer::new(worker, &text, &text, &failure)?.signature(judgement.verdict))
}

/// Goes on from an [excerpt](crate::excerpts) of the result, if the same engine is wrong about one.
fn reduce(
    pool: &mut Pool,
    source: &str,
    judgement: &Judgement,
    settings: &Settings,
) -> Result<Option<(String, Failure)>, Error> {
    let Some((text, failure)) = reduce_once(pool, source, judgement)? else { return Ok(None) };
    // A tier fails only on a program that makes its functions hot.
    if matches!(judgement.verdict, Verdict::Nonconformance | Verdict::OracleFault) {
        let mut settings = settings.clone();
        settings.scope = Scope::Jury;
        let culprit = Cause::by_symptom(failure.judgement()).culprit();
        for excerpt in excerpts(&Header::detach(&text)) {
            let alone = pool.worker().judge(&excerpt, &settings)?;
            if alone.verdict == judgement.verdict
                && Cause::by_symptom(&alone).culprit() == culprit
                && let Some(smaller) = reduce_once(pool, &excerpt, &alone)?
            {
                return Ok(Some(smaller));
            }
        }
    }
    Ok(Some((text, failure)))
}

fn reduce_once(
    pool: &mut Pool,
    source: &str,
    judgement: &Judgement,
) -> Result<Option<(String, Failure)>, Error> {
    const MAX_TESTS: usize = 5000;
    /// Each candidate that still hangs lasts until its limit.
    const MAX_TESTS_OF_A_HANG: usize = 1000;
    let Some((source, failure)) = Failure::of(judgement, source) else { return Ok(None) };
    let max_tests = if runs_out_of_time(judgement) { MAX_TESTS_OF_A_HANG } else { MAX_TESTS };
    match reduce_keeping_failure(pool, source, failure, max_tests, &mut ()) {
        Ok((reduced, failure)) if reduced.is_complete => Ok(Some((reduced.text, failure))),
        Ok(_) => Err(WorkerError::Stopped.into()),
        Err(Error::Reduce(_)) => Ok(None),
        Err(error) => Err(error),
    }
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

pub(crate) fn settings_for(
    file: &Path,
    source: &str,
    command: &Settings,
) -> Result<Settings, String> {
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
