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
    /// A loose program counts if it fails, under its header or else under `settings`.
    pub fn read(files: KnownFiles, pool: &mut Pool, settings: &Settings) -> Result<Known, Error> {
        let KnownFiles { findings, programs, .. } = files;
        let mut known = Known(findings.iter().flat_map(names).cloned().collect());
        let cause = |worker: &mut Worker, path: &PathBuf| cause_of(worker, path, settings);
        pool.for_each(&programs, cause, |_, cause| {
            known.0.extend(cause?.into_iter().flat_map(|cause| [cause.id, cause.text]));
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

fn cause_of(worker: &mut Worker, path: &Path, settings: &Settings) -> Result<Option<Cause>, Error> {
    let source = read_source(path)?;
    let judgement = match Header::read(&source) {
        Ok(None) => Some(worker.judge(&source, settings)?),
        _ => triage::replay(worker, &source)?,
    };
    let failure = judgement.filter(|judgement| judgement.verdict.is_finding());
    Ok(failure.map(|judgement| Cause::by_blame(worker, &source, &judgement)).transpose()?)
}
