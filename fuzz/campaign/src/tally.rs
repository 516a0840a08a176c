//! How many programs a group has seen, in a form that counts none twice.

use serde::{Deserialize, Serialize};

use crate::Stream;

/// One count for each sequence, with the last place that it includes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Tally(Vec<Count>);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Count {
    last: Stream,
    programs: u64,
}

impl Tally {
    pub fn total(&self) -> u64 {
        self.0.iter().map(|count| count.programs).sum()
    }

    /// Returns false for a place that is counted already.
    pub fn count(&mut self, place: Stream) -> bool {
        let includes = |count: &Count| {
            count.last.is_same_sequence(&place) && count.last.position >= place.position
        };
        let is_new = !self.0.iter().any(includes);
        if is_new {
            self.add(&Tally(vec![Count { last: place, programs: 1 }]));
        }
        is_new
    }

    /// For another group of the same folder, whose programs are others.
    pub fn add(&mut self, other: &Tally) {
        self.combine(other, |ours, theirs| ours + theirs);
    }

    /// For the same group in another folder. Where both ran one sequence, they saw the same programs.
    pub fn unite(&mut self, other: &Tally) {
        self.combine(other, u64::max);
    }

    fn combine(&mut self, other: &Tally, combine: fn(u64, u64) -> u64) {
        for theirs in &other.0 {
            match self.0.iter_mut().find(|ours| ours.last.is_same_sequence(&theirs.last)) {
                Some(ours) => {
                    ours.programs = combine(ours.programs, theirs.programs);
                    ours.last.position = ours.last.position.max(theirs.last.position);
                }
                None => self.0.push(*theirs),
            }
        }
    }
}
