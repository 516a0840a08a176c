//! Which group a failing program belongs to.

use birdstrike_generator::internal::sections_of;
use birdstrike_oracle::internal::{Blame, Failure, Standalone, fingerprint};
use birdstrike_oracle::{Ending, Judgement, Limit, Verdict, Worker, WorkerError};

use crate::operations::operations;
use crate::signature::{Culprit, Signature, is_evidence_of_a_shell};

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
            let cause = Cause::new(judgement.verdict, blame.culprit(), Some(blame));
            // A tier of another engine is too wide a cause to hold all its programs.
            let symptom = judgement.cause().filter(|_| failure.is_of_another_subject());
            return Ok(symptom.iter().fold(cause, |cause, symptom| cause.set_apart(symptom)));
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
    let crash = judgement.actual().and_then(|_| judgement.cause());
    if judgement.verdict == Verdict::Crash && crash.is_some_and(|it| is_evidence_of_a_shell(&it)) {
        return false;
    }
    blame.phase != "interpreter" && (!compiler_panicked || blame.is_from_a_check)
}

/// Whether a program with this verdict may need a JIT to fail.
pub(crate) fn is_of_a_tier(verdict: Verdict) -> bool {
    verdict.is_finding() && verdict != Verdict::Nonconformance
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
    /// Like a [`Cause::text`], but with the values that differ.
    pub cause: String,
    pub standalone: Option<Standalone>,
}

impl Reproducer {
    pub fn new(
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
            _ => judgement.title().unwrap_or_default(),
        };
        let (reason, diff) = (judgement.reason.clone(), judgement.diff());
        Ok(Reproducer { text: text.to_owned(), reason, diff, blame, cause, standalone: None })
    }

    pub fn signature(&self, verdict: Verdict) -> Option<Signature> {
        let culprit = Culprit::of(verdict, &self.cause, self.blame.as_ref());
        Some(Signature::new(culprit, Some(&operations(&self.text)))?.cured_as(self.blame.as_ref()))
    }
}
