//! Takes in the files of `--corpus`.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::Instant;

use birdstrike_generator::internal::check_parent;
use birdstrike_oracle::internal::{Obstacle, fingerprint, read_source};
use birdstrike_oracle::{Ending, EngineKind, Header, Pool, Prelude, Settings, Worker, WorkerError};

use crate::corpus::Corpus;
use crate::parents::Entry;
use crate::seeds::{Flaw, Seeds, Unusable};
use crate::{Campaign, Error, Stream};

/// Each mutant is parsed a dozen times and run by several engines.
const MAX_BYTES: u64 = 256 * 1024;
/// To try a file takes a few milliseconds.
const FILES_PER_SECOND: f64 = 40.0;
const MIN_FILES_IN_TIME: usize = 100;
const MIN_FILES_FOR_PROGRAMS: u64 = 2000;

/// A file that is worth mutating.
struct Usable {
    entry: Entry,
    throws: bool,
}

/// Adds the files that run to an end in the interpreter, and tells what became of the others.
pub(crate) fn admit(
    campaign: &Campaign,
    start: Stream,
    pool: &mut Pool,
    corpus: &mut Corpus,
) -> Result<Seeds, Error> {
    let earlier = &corpus.parents.given;
    let earlier: BTreeMap<&Path, &Entry> =
        earlier.iter().map(|entry| (Path::new(&entry.ancestor), entry)).collect();
    // Without the flag, a file keeps its prelude, and a new one gets that of the files beside it.
    let prelude_before = |path: &PathBuf| Some(earlier.get(&**path)?.prelude.clone());
    let usual = campaign.corpus.iter().find_map(|path| prelude_before(path)?);
    let try_out = |worker: &mut Worker, path: &&PathBuf| {
        let mut settings = campaign.settings.clone();
        let before = || prelude_before(path).unwrap_or_else(|| usual.clone());
        settings.prelude = campaign.prelude.clone().or_else(before);
        try_out(worker, path, settings)
    };

    // New files come first, in an order that makes each run take another sample of a large folder.
    let mut files: Vec<&PathBuf> = campaign.corpus.iter().collect();
    files.sort_by_cached_key(|&path| {
        let place = format!("{} {} {}", start.sequence_name(), start.position, path.display());
        (earlier.contains_key(&**path), fingerprint(&place), path)
    });
    files.dedup();
    let mut seeds = Seeds { files: files.len(), ..Seeds::default() };
    let (began, mut admitted, mut tried) = (Instant::now(), Vec::new(), 0);
    pool.for_each(&files[..files.len().min(most_files(campaign))], try_out, |path, outcome| {
        match outcome {
            Err(WorkerError::Stopped) => return Ok(ControlFlow::Break(())),
            Err(error) => return Err(error),
            Ok(Err(unusable)) => seeds.add_unusable(path, unusable),
            Ok(Ok(Usable { entry, throws })) => {
                seeds.throwing += usize::from(throws);
                admitted.push(entry);
            }
        }
        tried += 1;
        let is_late = campaign.time.is_some_and(|time| began.elapsed() > time / 2);
        Ok(if is_late { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    })?;
    let kept = files[tried..].iter().filter(|path| earlier.contains_key(path.as_path())).count();
    (seeds.usable, seeds.untried) = (admitted.len() + kept, files.len() - tried - kept);
    seeds.sort();
    corpus.add_given(admitted);
    Ok(seeds)
}

/// A count, unlike a share of the time, is the same for any number of workers.
fn most_files(campaign: &Campaign) -> usize {
    let in_time = campaign.time.map(|time| (time.as_secs_f64() * FILES_PER_SECOND) as usize);
    let for_programs = campaign.programs.map(|count| count.max(MIN_FILES_FOR_PROGRAMS));
    let for_programs = for_programs.and_then(|count| usize::try_from(count).ok());
    let limits = [in_time.map(|count| count.max(MIN_FILES_IN_TIME)), for_programs];
    limits.into_iter().flatten().min().unwrap_or(usize::MAX)
}

/// Fails unless `prelude` runs to its end, since it would otherwise make every file unusable.
pub(crate) fn check_prelude(
    prelude: &Prelude,
    settings: &Settings,
    worker: &mut Worker,
) -> Result<(), Error> {
    let mut settings = settings.clone();
    settings.prelude = Some(prelude.clone());
    match worker.run_once(EngineKind::Birdstrike, "0;", &settings)?.ending {
        Ending::Finished => Ok(()),
        ending => Err(Error::BadPrelude { path: prelude.path().into(), ending }),
    }
}

fn try_out(
    worker: &mut Worker,
    path: &Path,
    mut settings: Settings,
) -> Result<Result<Usable, Unusable>, WorkerError> {
    let file = match read(path) {
        Ok(file) => file,
        Err(unusable) => return Ok(Err(unusable)),
    };
    // A stored finding brings the prelude that it needs.
    let own_prelude = Header::read(&file).ok().flatten().and_then(|header| header.prelude_text);
    settings.prelude = own_prelude.map(|text| Prelude::new(path, text)).or(settings.prelude);
    let source = Header::detach(&file);

    let seen = worker.run_once(EngineKind::Birdstrike, &source, &settings)?;
    let flaw = match (&seen.ending, &seen.obstacle) {
        (Ending::Syntax(_) | Ending::BadImport(_), _) | (_, Some(Obstacle::BrokenImport)) => {
            Flaw::Syntax
        }
        (Ending::Unsupported(_), _) => Flaw::Unsupported,
        (Ending::Limit(_), _) => Flaw::Limit,
        (_, Some(Obstacle::MissingName(name))) => return Ok(Err(Unusable::lacking(name))),
        (_, Some(Obstacle::UnknownNative(name))) => return Ok(Err(Unusable::native(name))),
        (_, Some(Obstacle::NativeInText)) => {
            return Ok(Err(Unusable::new(
                Flaw::UnknownNative,
                "it has a native in a string".into(),
            )));
        }
        (_, Some(Obstacle::NoStatement)) => Flaw::Empty,
        (_, Some(Obstacle::Prelude)) => Flaw::Prelude,
        // If it crashes the engine, so will its mutants, and they are then findings.
        (ending, None) => {
            let (ancestor, steps) = (path.display().to_string(), seen.activity.steps);
            let entry = Entry::new(&source, settings.prelude, ancestor, steps);
            return Ok(Ok(Usable { entry, throws: matches!(ending, Ending::Uncaught { .. }) }));
        }
    };
    let detail = if flaw == Flaw::Empty { "it is empty".into() } else { seen.ending.to_string() };
    Ok(Err(Unusable::new(flaw, detail)))
}

fn read(path: &Path) -> Result<String, Unusable> {
    if path.metadata().is_ok_and(|file| file.len() > MAX_BYTES) {
        let detail = format!("it is larger than {} KiB", MAX_BYTES / 1024);
        return Err(Unusable::new(Flaw::TooLarge, detail));
    }
    let source = read_source(path).map_err(|it| Unusable::new(Flaw::Unreadable, it.to_string()))?;
    let source = source.replace("\r\n", "\n");
    check_parent(&source).map_err(|problem| Unusable::new(Flaw::Syntax, problem))?;
    Ok(source)
}
