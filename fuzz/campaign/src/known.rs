//! Findings that are no news.
//!
//! A failure is known if its [`Signature`] matches a known one. To resemble a known finding, by its
//! symptom or its culprit, only means that it has to be reduced before anyone can tell.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use birdstrike_oracle::internal::read_source;
use birdstrike_oracle::{Header, Judgement, Pool, Settings, Worker};

use crate::cause::Cause;
use crate::operations::operations;
use crate::signature::{Culprit, Signature};
use crate::triage;
use crate::{Error, Finding};

/// What a search of the folders of `--known` has found.
#[derive(Default)]
pub struct KnownFiles {
    /// None is fixed: one that comes back after its fix is news again.
    pub(crate) findings: Vec<Finding>,
    /// Each counts if it fails.
    pub(crate) programs: Vec<PathBuf>,
    /// The campaigns, records and programs that were read.
    pub inputs: Vec<PathBuf>,
    /// What had to be left out.
    pub problems: Vec<String>,
}

/// The findings that do not make a run fail.
#[derive(Clone, Debug, Default)]
pub struct Known(Vec<Entry>);

#[derive(Clone, Debug)]
struct Entry {
    /// Those of its symptoms.
    ids: Vec<String>,
    culprit: Culprit,
    /// `None` for a failure that cannot be reduced.
    signature: Option<Signature>,
}

impl Known {
    /// A loose program counts if it fails, under its header or else under `settings`. So does the
    /// first program of a finding that has not been reduced. `skip` hears of the files that are
    /// another subject's, or ask for more than a file may.
    pub fn read(
        files: KnownFiles,
        pool: &mut Pool,
        settings: &Settings,
        skip: fn(&Path, &str),
    ) -> Result<Known, Error> {
        let (KnownFiles { findings, mut programs, .. }, mut entries) = (files, Vec::new());
        for finding in &findings {
            let text = finding.best_program().and_then(|path| read_source(&path).ok());
            let header = text.and_then(|text| Header::read(&text).ok()?).unwrap_or_default();
            let (culprit, signature) = (finding.culprit(), finding.signature());
            if let Err(reason) = triage::check_subject(&header, settings) {
                skip(&finding.path, &reason);
            } else if signature.is_none() && finding.awaits_reduction() {
                programs.extend(finding.best_program());
            } else {
                entries.push(Entry { ids: finding.ids().cloned().collect(), culprit, signature });
            }
        }
        let entry = |worker: &mut Worker, path: &PathBuf| entry_for(worker, path, settings);
        pool.for_each(&programs, entry, |path, entry| {
            match entry? {
                Ok(entry) => entries.extend(entry),
                Err(reason) => skip(path, &reason),
            }
            Ok::<_, Error>(ControlFlow::Continue(()))
        })?;
        Ok(Known(entries))
    }

    pub(crate) fn covers(&self, finding: &Finding) -> bool {
        match finding.signature() {
            None if finding.awaits_reduction() => false,
            signature => self.has(&finding.id, signature.as_ref()),
        }
    }

    /// Failures that cannot be reduced have only their symptoms to be compared by.
    fn has(&self, id: &String, signature: Option<&Signature>) -> bool {
        self.0.iter().any(|entry| match (&entry.signature, signature) {
            (Some(known), Some(signature)) => known.matches(signature),
            (None, None) => entry.ids.contains(id),
            _ => false,
        })
    }

    fn resembling(&self, id: &String, culprit: &Culprit) -> impl Iterator<Item = &Entry> {
        self.0.iter().filter(move |entry| entry.culprit == *culprit || entry.ids.contains(id))
    }

    pub(crate) fn resembles(&self, id: &String, culprit: &Culprit) -> bool {
        self.resembling(id, culprit).next().is_some()
    }

    /// A program that resembles known findings, but lacks the operations of each, must not be filed
    /// with them by its symptom.
    pub(crate) fn keep_apart_if_new(&self, cause: Cause, source: &str) -> Cause {
        let culprit = cause.culprit();
        if culprit.is_a_place() || !self.resembles(&cause.id, &culprit) {
            return cause;
        }
        let operations = operations(source);
        let is_ruled_out =
            |entry: &Entry| entry.signature.as_ref().is_some_and(|it| !it.may_lie_in(&operations));
        let is_new = self.resembling(&cause.id, &culprit).all(is_ruled_out);
        if is_new { cause.set_apart("unlike all that is known") } else { cause }
    }

    /// Whether `judgement`, made under `settings`, is a finding with a known cause.
    pub fn covers_program(
        &self,
        worker: &mut Worker,
        source: &str,
        judgement: &Judgement,
        settings: &Settings,
    ) -> Result<bool, Error> {
        if self.0.is_empty() || !judgement.verdict.is_finding() {
            return Ok(false);
        }
        let cause = Cause::by_blame(worker, source, judgement)?;
        let culprit = cause.culprit();
        if !self.resembles(&cause.id, &culprit) {
            return Ok(false);
        }
        let at_once = Signature::new(culprit, None);
        if at_once.is_some() && self.has(&cause.id, at_once.as_ref()) {
            return Ok(true);
        }
        Ok(self.has(&cause.id, triage::signature_of(worker, source, judgement, settings)?.as_ref()))
    }
}

/// The inner error says why the program is skipped.
fn entry_for(
    worker: &mut Worker,
    path: &Path,
    settings: &Settings,
) -> Result<Result<Option<Entry>, String>, Error> {
    let source = read_source(path)?;
    let settings = match triage::settings_for(path, &source, settings) {
        Ok(settings) => settings,
        Err(reason) => return Ok(Err(reason)),
    };
    let judgement = worker.judge(&source, &settings)?;
    if !judgement.verdict.is_finding() {
        return Ok(Ok(None));
    }
    let cause = Cause::by_blame(worker, &source, &judgement)?;
    let culprit = cause.culprit();
    let signature = match Signature::new(culprit.clone(), None) {
        None => triage::signature_of(worker, &source, &judgement, &settings)?,
        at_once => at_once,
    };
    Ok(Ok(Some(Entry { ids: vec![cause.id], culprit, signature })))
}
