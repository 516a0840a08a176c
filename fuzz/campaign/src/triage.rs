//! Which group a failing program belongs to, and what a group's first program reduces to.

use std::path::Path;

use birdstrike_generator::internal::sections_of;
use birdstrike_oracle::internal::{
    Blame, Confidence, Failure, LimitFlags, fingerprint, read_source,
};
use birdstrike_oracle::{
    Ending, Header, Judgement, Limit, Overrides, Pool, Scope, Settings, Verdict, Worker,
    WorkerError,
};

use crate::excerpts::excerpts;
use crate::operations::operations;
use crate::reduction::reduce_keeping_failure;
use crate::signature::{Culprit, Signature};
use crate::{Error, Finding};

/// The symptom of one program, or its blame. Programs are filed by it until they are reduced.
pub(crate) struct Cause {
    pub id: String,
    verdict: Verdict,
    pub text: String,
    pub blame: Option<Blame>,
}

impl Cause {
    /// From the way in which the program failed.
    pub fn by_symptom(judgement: &Judgement) -> Cause {
        Cause::new(judgement.verdict, judgement.cause().unwrap_or_default(), None)
    }

    /// From the blamed phase, for the failures whose symptom says little.
    pub fn by_blame(
        worker: &mut Worker,
        source: &str,
        judgement: &Judgement,
    ) -> Result<Cause, WorkerError> {
        if !runs_out_of_time(judgement)
            && let Some((source, failure)) = Failure::of(judgement, source)
            && let (source, failure) = failing_section(worker, source, failure)?
            && let Some(blame) = Blame::phase_of(&failure, worker, &source)?
            && says_more_than_the_symptom(&blame, judgement)
        {
            return Ok(Cause::new(judgement.verdict, blame.culprit(), Some(blame)));
        }
        Ok(Cause::by_symptom(judgement))
    }

    fn new(verdict: Verdict, text: String, blame: Option<Blame>) -> Cause {
        Cause { id: id_for(verdict, &text), verdict, text, blame }
    }

    pub fn culprit(&self) -> Culprit {
        Culprit::of(self.verdict, &self.text, self.blame.as_ref())
    }

    /// The same, for programs that `distinction` keeps apart from the others.
    pub fn set_apart(self, distinction: &str) -> Cause {
        Cause { id: id_for(self.verdict, &format!("{}\n{distinction}", self.text)), ..self }
    }
}

/// The first section that fails in this way by itself, or else the whole program. Blame runs it a
/// hundred times.
fn failing_section(
    worker: &mut Worker,
    source: &str,
    failure: Failure,
) -> Result<(String, Failure), WorkerError> {
    let is_of_a_tier = failure.judgement().verdict == Verdict::Miscompile;
    for section in sections_of(source).into_iter().filter(|_| is_of_a_tier) {
        if let Some(alone) = failure.in_variant(worker, &section)? {
            return Ok((section, alone));
        }
    }
    Ok((source.to_owned(), failure))
}

pub(crate) fn id_for(verdict: Verdict, text: &str) -> String {
    format!("{}-{:08x}", verdict.name(), fingerprint(text) >> 32)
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
    /// A [`Cause::text`].
    pub cause: String,
}

impl Reproducer {
    fn new(
        worker: &mut Worker,
        text: &str,
        shown: &str,
        failure: &Failure,
    ) -> Result<Reproducer, WorkerError> {
        let judgement = failure.judgement();
        let hangs = runs_out_of_time(judgement);
        let blame = if hangs { None } else { Blame::in_full(failure, worker, shown)? };
        let cause = match &blame {
            Some(blame) if says_more_than_the_symptom(blame, judgement) => blame.culprit(),
            _ => Cause::by_symptom(judgement).text,
        };
        let (reason, diff) = (judgement.reason.clone(), judgement.diff());
        Ok(Reproducer { text: text.to_owned(), reason, diff, blame, cause })
    }

    pub fn signature(&self, verdict: Verdict) -> Option<Signature> {
        let culprit = Culprit::of(verdict, &self.cause, self.blame.as_ref());
        Signature::new(culprit, Some(&operations(&self.text)))
    }
}

/// Reduces and blames the first original. `None` if that does not fail now, or cannot be reduced.
pub(crate) fn reproduce(
    pool: &mut Pool,
    finding: &Finding,
    settings: &Settings,
) -> Result<Option<Reproducer>, Error> {
    let Some(original) = finding.programs().next() else { return Ok(None) };
    let source = read_source(&original)?;
    let Ok(its_settings) = settings_for(&original, &source, settings) else { return Ok(None) };
    let judgement = pool.worker().judge(&source, &its_settings)?;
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
    Ok(Some(Reproducer::new(pool.worker(), &text, shown, &failure)?))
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
    const MAX_TESTS_OF_A_HANG: usize = 300;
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
