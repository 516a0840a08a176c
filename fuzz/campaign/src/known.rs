//! Findings that are no news.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use birdstrike_oracle::internal::read_source;
use birdstrike_oracle::{Header, Judgement, Pool, Settings, Worker, WorkerError};

use crate::triage::{self, Cause};
use crate::{Error, Finding, KnownFiles};

/// The ids, causes and essences of the findings that do not make a run fail.
#[derive(Clone, Debug, Default)]
pub struct Known(BTreeSet<String>);

impl Known {
    /// A loose program counts if it fails, under its header or else under `settings`. `skip` hears
    /// of the files that are another subject's, or ask for more than a file may.
    pub fn read(
        files: KnownFiles,
        pool: &mut Pool,
        settings: &Settings,
        skip: fn(&Path, &str),
    ) -> Result<Known, Error> {
        let (KnownFiles { findings, programs, .. }, mut known) = (files, Known::default());
        for finding in &findings {
            let text = finding.best_program().and_then(|path| read_source(&path).ok());
            let header = text.and_then(|text| Header::read(&text).ok()?).unwrap_or_default();
            match triage::check_subject(&header, settings) {
                Ok(()) => known.0.extend(names(finding).cloned()),
                Err(reason) => skip(&finding.path, &reason),
            }
        }
        let cause = |worker: &mut Worker, path: &PathBuf| cause_of(worker, path, settings);
        pool.for_each(&programs, cause, |path, cause| {
            match cause? {
                Ok(cause) => known.0.extend(cause.into_iter().flat_map(|it| [it.id, it.text])),
                Err(reason) => skip(path, &reason),
            }
            Ok::<_, Error>(ControlFlow::Continue(()))
        })?;
        Ok(known)
    }

    pub(crate) fn covers(&self, finding: &Finding) -> bool {
        names(finding).any(|name| self.0.contains(name))
    }

    /// Whether `judgement` is a finding with a known cause.
    pub fn covers_program(
        &self,
        worker: &mut Worker,
        source: &str,
        judgement: &Judgement,
    ) -> Result<bool, WorkerError> {
        if self.0.is_empty() || !judgement.verdict.is_finding() {
            return Ok(false);
        }
        let Cause { id, text, .. } = Cause::by_blame(worker, source, judgement)?;
        Ok(self.0.contains(&id) || self.0.contains(&text))
    }
}

fn names(finding: &Finding) -> impl Iterator<Item = &String> {
    finding.ids().chain([&finding.cause]).chain(&finding.essence)
}

/// The inner error says why the program is skipped.
fn cause_of(
    worker: &mut Worker,
    path: &Path,
    settings: &Settings,
) -> Result<Result<Option<Cause>, String>, Error> {
    let source = read_source(path)?;
    Ok(match triage::replay(worker, path, &source, settings)? {
        Ok(judgement) if judgement.verdict.is_finding() => {
            Ok(Some(Cause::by_blame(worker, &source, &judgement)?))
        }
        other => other.map(|_| None),
    })
}
