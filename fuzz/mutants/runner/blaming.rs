//! Runs the oracle's own `blame` on a mutant.

use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use birdstrike_generator::internal::sections_of;
use birdstrike_oracle::internal::{Blame, Confidence, Failure, read_source};
use birdstrike_oracle::{Pool, Verdict, WorkerCommand};

use crate::compared::settings;
use crate::protocol::{Blamed, Program};

/// For the verdict, and then again for the blame.
const PATIENCE: Duration = Duration::from_secs(20);

/// `None` if a campaign would make no finding of it in that time.
pub fn blame(program: &Program, slot: u16) -> Option<Blamed> {
    let command = WorkerCommand::new(std::env::current_exe().ok()?, [&slot.to_string(), "worker"]);
    let mut pool = Pool::new(&command, NonZeroUsize::MIN);
    let be_patient = |pool: &mut Pool| {
        let start = Instant::now();
        pool.stop_when(move || start.elapsed() > PATIENCE);
        start
    };
    be_patient(&mut pool);
    let (source, mut settings) = (read_source(&program.path).ok()?, settings(program));
    settings.skips_juror_reduction = true;
    let judgement = pool.worker().judge(&source, &settings).ok()?;
    let (source, failure) = Failure::of(&judgement, &source).filter(|_| judgement.verdict.is_finding())?;
    // As in a campaign, one section stands in for the reduced program.
    let sections = sections_of(source).into_iter().filter(|_| judgement.verdict == Verdict::Miscompile);
    let mut alone = sections.filter_map(|it| Some((failure.in_variant(pool.worker(), &it).ok()??, it)));
    let alone = alone.next();
    let (failure, source) = alone.unwrap_or((failure, source.to_owned()));
    let start = be_patient(&mut pool);
    let blame = Blame::in_full(&failure, pool.worker(), &source).ok().flatten();
    Some(Blamed {
        time: start.elapsed(),
        is_certain: blame.as_ref().is_some_and(|it| it.confidence == Confidence::Certain),
        part: blame.as_ref().map_or("nothing in time".to_owned(), |it| it.phase.clone()),
        evidence: blame.map(|it| it.evidence).unwrap_or_default(),
    })
}
