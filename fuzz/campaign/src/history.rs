//! What all the runs of one seed and shard add up to, and how that came about over time.

use std::path::{Path, PathBuf};
use std::time::Instant;

use serde::{Deserialize, Serialize};

use crate::layout::HISTORY;
use crate::{Damage, Error, Shard, Statistics, Stream, record, storage};

/// Their spacing doubles whenever there would be more.
const MAX_SAMPLES: u64 = 256;
const CLOSEST_MILLISECONDS: u64 = 256;

/// The content of `history/SEED-I-of-N.json`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct History {
    pub seed: u64,
    pub shard: Shard,
    pub statistics: Statistics,
    /// Running time alone: a pause between two runs does not count.
    pub milliseconds: u64,
    /// Evenly spaced in time.
    samples: Vec<Sample>,
    /// When this run began, and [`History::milliseconds`] at that time.
    #[serde(skip)]
    clock: Option<(Instant, u64)>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Sample {
    pub milliseconds: u64,
    pub programs: u64,
    pub signals: usize,
}

impl History {
    pub(crate) fn new(Stream { seed, shard, .. }: Stream) -> History {
        let (statistics, samples) = (Statistics::new(), vec![Sample::default()]);
        History { seed, shard, statistics, milliseconds: 0, samples, clock: None }
    }

    /// Starts the clock.
    pub(crate) fn resume(self) -> History {
        History { clock: Some((Instant::now(), self.milliseconds)), ..self }
    }

    pub(crate) fn path(campaign: &Path, sequence: Stream) -> PathBuf {
        campaign.join(HISTORY).join(sequence.sequence_name() + ".json")
    }

    /// The sequences that have a file. A file with any other name is the user's.
    pub(crate) fn sequences(campaign: &Path, damage: &mut Vec<Damage>) -> Vec<Stream> {
        let start =
            |path: &PathBuf| Stream::start_of(storage::name_of(path).strip_suffix(".json")?);
        storage::list(&campaign.join(HISTORY), damage).iter().filter_map(start).collect()
    }

    /// What is left of it, if it is damaged.
    pub(crate) fn read(
        campaign: &Path,
        sequence: Stream,
        damage: &mut Vec<Damage>,
    ) -> Result<History, Error> {
        let path = History::path(campaign, sequence);
        let history = record::read(&path)?.unwrap_or_else(|remains| {
            damage.push(Damage::replaceable(&path, &remains.problem));
            remains.complete(History::new(sequence))
        });
        Ok(History { seed: sequence.seed, shard: sequence.shard, ..history })
    }

    /// How far it has come.
    pub(crate) fn stream(&self) -> Stream {
        Stream { seed: self.seed, shard: self.shard, position: self.statistics.programs }
    }

    pub(crate) fn save(&mut self, campaign: &Path) -> Result<(), Error> {
        self.read_clock();
        storage::create_folder(&campaign.join(HISTORY))?;
        record::write(&History::path(campaign, self.stream()), self)
    }

    fn read_clock(&mut self) {
        if let Some((began, before)) = self.clock {
            self.milliseconds = before + began.elapsed().as_millis() as u64;
        }
    }

    /// Counts the program at `place`, unless a killed campaign had come that far.
    pub(crate) fn add(&mut self, place: Stream, program: &Statistics) {
        if place.position >= self.statistics.programs {
            self.statistics.add(program);
        }
        self.read_clock();
        let spacing = (self.milliseconds / MAX_SAMPLES + 1).next_power_of_two();
        let slot = |sample: &Sample| sample.milliseconds / spacing.max(CLOSEST_MILLISECONDS);
        if self.samples.last().map(slot) != Some(slot(&self.now())) {
            self.samples.push(self.now());
            self.samples.dedup_by_key(|sample| slot(sample));
        }
    }

    fn now(&self) -> Sample {
        let Statistics { programs, signals, .. } = self.statistics;
        Sample { milliseconds: self.milliseconds, programs, signals }
    }

    /// From the start to the present.
    pub fn samples(&self) -> Vec<Sample> {
        self.samples.iter().copied().chain([self.now()]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_week_leaves_few_samples_and_they_are_evenly_spaced() {
        let start = Stream { seed: 1, shard: Shard::WHOLE, position: 0 };
        let (mut history, program) = (History::new(start), Statistics::new());
        for minute in 0..7 * 24 * 60 {
            history.milliseconds = minute * 60_000;
            history.add(start, &program);
            assert!(history.samples.len() as u64 <= MAX_SAMPLES);
        }
        let gaps = history.samples.windows(2).map(|it| it[1].milliseconds - it[0].milliseconds);
        assert!(gaps.clone().count() >= 128 && gaps.clone().max() < gaps.min().map(|gap| gap * 2));
    }
}
