//! Findings that are no news.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use birdstrike_oracle::internal::read_source;
use birdstrike_oracle::{Judgement, Pool, Settings, Worker, WorkerError};

use crate::triage::{self, Cause};
use crate::{Error, Finding, folder, storage};

/// The ids, causes and essences of the findings that do not make a run fail.
#[derive(Clone, Debug, Default)]
pub struct Known(BTreeSet<String>);

impl Known {
    /// Searches `folders` for campaigns, findings and loose programs. A loose program counts if it
    /// fails, under its header or else under `settings`.
    pub fn read(
        folders: &[PathBuf],
        pool: &mut Pool,
        settings: &Settings,
        skip: fn(&Path, &str),
    ) -> Result<Known, Error> {
        let (mut known, mut programs) = (Known::default(), Vec::new());
        for folder in folders {
            folder.metadata().map_err(Error::at(folder))?;
            known.search(folder, &mut programs)?;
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

    fn search(&mut self, path: &Path, programs: &mut Vec<PathBuf>) -> Result<(), Error> {
        if !path.is_dir() {
            programs.extend((path.extension() == Some("js".as_ref())).then(|| path.to_owned()));
        } else if let Some(finding) = Finding::read(path)? {
            // One that comes back after its fix is news again.
            self.0.extend(names(&finding).filter(|_| !finding.fixed).cloned());
        } else if folder::holds_a_campaign(path) {
            self.search(&path.join(folder::FINDINGS), programs)?;
        } else {
            storage::list(path)?.iter().try_for_each(|path| self.search(path, programs))?;
        }
        Ok(())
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
