//! Which programs a campaign runs.

use std::fmt;
use std::num::NonZeroU64;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// The programs whose index leaves `index` when divided by `count`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Shard {
    index: u64,
    count: NonZeroU64,
}

impl Shard {
    pub const WHOLE: Shard = Shard { index: 0, count: NonZeroU64::MIN };
}

/// Shard `N/N` is shard `0/N`, so job arrays may count from 0 or from 1.
impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.split_once('/')
            .and_then(|(i, n)| Some(Shard { index: i.parse().ok()?, count: n.parse().ok()? }))
            .filter(|shard| shard.index <= shard.count.get())
            .map(|shard| Shard { index: shard.index % shard.count, ..shard })
            .ok_or_else(|| "expected I/N with I at most N, such as 2/8".to_owned())
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

/// A place in the endless sequence of programs that a seed and a shard stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stream {
    pub seed: u64,
    pub shard: Shard,
    /// How many programs come before this place.
    pub position: u64,
}

impl Stream {
    pub(crate) fn advanced(self, programs: u64) -> Stream {
        Stream { position: self.position + programs, ..self }
    }

    /// How many programs the current round still has, this one included. Early rounds are short, so
    /// that guidance soon has its say, and later ones long, so that workers seldom wait at the end.
    pub(crate) fn left_in_round(self) -> u64 {
        let size = ((self.position.min(4096) + 1).next_power_of_two() / 4).clamp(32, 1024);
        size - self.position % size
    }

    pub(crate) fn is_same_sequence(&self, other: &Stream) -> bool {
        (self.seed, self.shard) == (other.seed, other.shard)
    }

    /// For the names of files.
    pub(crate) fn sequence_name(self) -> String {
        format!("{}-{}-of-{}", self.seed, self.shard.index, self.shard.count)
    }

    /// The first place of the sequence that has this [`Stream::sequence_name`].
    pub(crate) fn start_of(name: &str) -> Option<Stream> {
        let (seed, shard) = name.split_once('-')?;
        let shard = shard.replace("-of-", "/").parse().ok()?;
        let start = Stream { seed: seed.parse().ok()?, shard, position: 0 };
        (start.sequence_name() == name).then_some(start)
    }

    /// What `birdstrike gen --seed` needs to print the program at this place.
    pub(crate) fn program_seed(self) -> u64 {
        let index =
            self.position.wrapping_mul(self.shard.count.get()).wrapping_add(self.shard.index);
        birdstrike_generator::program_seed(self.seed, index)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn seeds(shard: &str, programs: u64) -> impl Iterator<Item = u64> {
        let start = Stream { seed: 7, shard: shard.parse().unwrap(), position: 0 };
        (0..programs).map(move |count| start.advanced(count).program_seed())
    }

    #[test]
    fn every_place_in_a_round_agrees_on_its_end() {
        let start = Stream { seed: 7, shard: Shard::WHOLE, position: 0 };
        let ends = (0..9000).map(|position| position + start.advanced(position).left_in_round());
        let ends: Vec<u64> = ends.collect();
        assert!(ends.windows(2).zip(1..).all(|(pair, next)| pair[0] == pair[1] || pair[0] == next));
        assert_eq!((ends[0], ends[8999]), (32, 9216));
    }

    #[test]
    fn shards_divide_the_whole_however_they_are_counted() {
        let whole: BTreeSet<u64> = seeds("0/1", 30).collect();
        assert_eq!(whole.len(), 30);
        for shards in [["0/3", "1/3", "2/3"], ["1/3", "2/3", "3/3"]] {
            assert_eq!(
                shards.iter().flat_map(|shard| seeds(shard, 10)).collect::<BTreeSet<_>>(),
                whole
            );
        }
        assert!(["4/3", "0/0", "1", "a/2"].iter().all(|bad| bad.parse::<Shard>().is_err()));
    }
}
