//! Takes in the files of `--corpus`.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use birdstrike_generator::internal::check_parent;
use birdstrike_oracle::internal::read_source;
use birdstrike_oracle::{Ending, Pool, Scope, Settings, Worker, WorkerError};

use crate::corpus::Corpus;
use crate::{Error, Observer};

/// Each mutant is parsed a dozen times and run by several engines.
const MAX_BYTES: u64 = 256 * 1024;

/// Adds the files that run to an end in the interpreter, and reports the others.
pub(crate) fn admit(
    files: &[PathBuf],
    settings: &Settings,
    pool: &mut Pool,
    corpus: &mut Corpus,
    observer: &mut dyn Observer,
) -> Result<(), Error> {
    let mut settings = settings.clone();
    (settings.scope, settings.configuration) = (Scope::Configuration, None);
    let mut admitted = Vec::new();
    let try_out = |worker: &mut Worker, path: &PathBuf| try_out(worker, path, &settings);
    pool.for_each(files, try_out, |path, outcome| {
        match outcome? {
            Ok((source, steps)) => admitted.push((path.display().to_string(), source, steps)),
            Err(reason) => observer.skipped(path, &reason),
        }
        Ok::<_, Error>(ControlFlow::Continue(()))
    })?;
    corpus.give(admitted);
    Ok(())
}

/// The file's text and steps, or why it is of no use.
fn try_out(
    worker: &mut Worker,
    path: &Path,
    settings: &Settings,
) -> Result<Result<(String, u64), String>, WorkerError> {
    let source = match read(path) {
        Ok(source) => source,
        Err(reason) => return Ok(Err(reason)),
    };
    let judgement = worker.judge(&source, settings)?;
    let reference = &judgement.reference().observation;
    Ok(match &reference.ending {
        ending @ (Ending::Syntax(_) | Ending::Unsupported(_) | Ending::Limit(_)) => {
            Err(ending.to_string())
        }
        // If it crashes the engine, so will its mutants, and they are then findings.
        _ => Ok((source, reference.activity.steps)),
    })
}

fn read(path: &Path) -> Result<String, String> {
    if path.metadata().is_ok_and(|file| file.len() > MAX_BYTES) {
        return Err(format!("it is larger than {} KiB", MAX_BYTES / 1024));
    }
    let source = read_source(path).map_err(|error| error.to_string())?.replace("\r\n", "\n");
    check_parent(&source)?;
    Ok(source)
}
