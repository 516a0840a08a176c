//! Keeps every worker busy, whatever the others are doing.
//!
//! A worker takes a reduction if one is waiting, and else the next program. When a round has none
//! left, it runs ahead into the next one. That round's corpus is not known yet, so its work is a
//! guess, which counts only if the place still gets a new program once the round has begun.

use std::collections::{BTreeMap, VecDeque};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use birdstrike_oracle::Pool;

use crate::allowance::Outcome;
use crate::examination::{Examined, Examiner};
use crate::parents::Parents;
use crate::program::Parentage;
use crate::{Error, Finding, Stream, triage};

/// A piece of work that has ended. They come in any order.
pub(crate) enum Done {
    Program(Stream, Result<Box<Examined>, Error>),
    Reduction(String, Box<Outcome>),
}

enum Task {
    Reduce(Box<Finding>),
    Examine(Stream, Arc<Parents>, Option<Box<Examined>>),
    Guess(Stream, Arc<Parents>),
}

struct Board {
    reductions: VecDeque<Finding>,
    /// The first place that no worker has taken.
    next: Stream,
    /// The position at which the campaign ends.
    end: u64,
    round_end: Stream,
    parents: Arc<Parents>,
    /// Places that were taken before their round. A mutant is not worth a guess, and has none.
    guesses: BTreeMap<u64, Option<Box<Examined>>>,
    is_closed: bool,
}

impl Board {
    fn take(&mut self) -> Option<Task> {
        if let Some(group) = self.reductions.pop_front() {
            return Some(Task::Reduce(Box::new(group)));
        }
        let (round_end, parents) = (self.round_end.position, self.parents.clone());
        if let Some(entry) = self.guesses.first_entry().filter(|entry| *entry.key() < round_end) {
            let (position, guess) = entry.remove_entry();
            return Some(Task::Examine(Stream { position, ..self.next }, parents, guess));
        }
        let place = self.next;
        if place.position >= self.end.min(round_end + self.round_end.left_in_round()) {
            return None;
        }
        self.next = place.advanced(1);
        Some(if place.position < round_end {
            Task::Examine(place, parents, None)
        } else {
            Task::Guess(place, parents)
        })
    }
}

pub(crate) struct Scheduler {
    board: Mutex<Board>,
    changed: Condvar,
}

impl Scheduler {
    /// For the programs from `start` up to the position `end`.
    pub fn new(start: Stream, end: u64) -> Scheduler {
        let (reductions, parents, guesses) = Default::default();
        let (next, round_end) = (start, start);
        let board = Board { reductions, next, end, round_end, parents, guesses, is_closed: false };
        Scheduler { board: Mutex::new(board), changed: Condvar::new() }
    }

    /// Sets the workers going, and gives `direct` their results. These end after [`Self::close`],
    /// once the work in hand is done.
    pub fn work<T>(
        &self,
        pool: &mut Pool,
        examiner: &Examiner,
        direct: impl FnOnce(Receiver<Done>) -> T,
    ) -> T {
        pool.split(|members| {
            thread::scope(|scope| {
                let (sender, results) = mpsc::channel();
                for member in members {
                    let sender = sender.clone();
                    scope.spawn(move || self.serve(member, examiner, &sender));
                }
                drop(sender);
                let _closing = Closing(self);
                direct(results)
            })
        })
    }

    /// Lets the programs from `place` to the end of its round be made from `parents`.
    pub fn begin_round(&self, place: Stream, parents: Parents) {
        self.change(|board| {
            (board.round_end, board.parents) =
                (place.advanced(place.left_in_round()), Arc::new(parents));
        });
    }

    pub fn reduce(&self, group: Finding) {
        self.change(|board| board.reductions.push_back(group));
    }

    pub fn close(&self) {
        self.change(|board| board.is_closed = true);
    }

    fn board(&self) -> MutexGuard<'_, Board> {
        self.board.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change(&self, change: impl FnOnce(&mut Board)) {
        change(&mut self.board());
        self.changed.notify_all();
    }

    fn wait_for_task(&self) -> Option<Task> {
        let mut board = self.board();
        while !board.is_closed {
            if let Some(task) = board.take() {
                return Some(task);
            }
            board = self.changed.wait(board).unwrap_or_else(PoisonError::into_inner);
        }
        None
    }

    fn serve(&self, member: &mut Pool, examiner: &Examiner, results: &Sender<Done>) {
        let _closing = Closing(self);
        while let Some(task) = self.wait_for_task() {
            let done = match task {
                Task::Reduce(group) => {
                    let reproducer = triage::reproduce(member, &group, examiner.settings);
                    Done::Reduction(group.id, Box::new(reproducer))
                }
                Task::Examine(place, parents, guess) => {
                    let parentage = Parentage::at(place, &parents);
                    let examined = match guess.filter(|_| parentage.is_none()) {
                        Some(guess) => Ok(guess),
                        None => examiner.examine(member.worker(), place, parentage),
                    };
                    Done::Program(place, examined)
                }
                Task::Guess(place, parents) => {
                    let is_new = Parentage::at(place, &parents).is_none();
                    let guess = is_new.then(|| examiner.examine(member.worker(), place, None));
                    match guess.transpose() {
                        Ok(guess) => {
                            self.change(|board| drop(board.guesses.insert(place.position, guess)));
                            continue;
                        }
                        Err(error) => Done::Program(place, Err(error)),
                    }
                }
            };
            let has_failed = matches!(done, Done::Program(_, Err(_)));
            if results.send(done).is_err() || has_failed {
                return;
            }
        }
    }
}

/// Leaves nobody waiting for a thread that has ended, even by a panic.
struct Closing<'a>(&'a Scheduler);

impl Drop for Closing<'_> {
    fn drop(&mut self) {
        self.0.close();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Shard;

    /// The positions of the tasks on offer: those for certain, and the guesses.
    fn take_all(scheduler: &Scheduler) -> (Vec<u64>, Vec<u64>) {
        let (mut board, mut taken) = (scheduler.board(), (Vec::new(), Vec::new()));
        while let Some(task) = board.take() {
            match task {
                Task::Examine(place, ..) => taken.0.push(place.position),
                Task::Guess(place, _) => taken.1.push(place.position),
                Task::Reduce(_) => unreachable!("none was asked for"),
            }
        }
        taken
    }

    #[test]
    fn workers_run_one_round_ahead_and_never_past_the_end() {
        let start = Stream { seed: 1, shard: Shard::WHOLE, position: 30 };
        let scheduler = Scheduler::new(start, 70);
        scheduler.begin_round(start, Parents::default());
        assert_eq!(take_all(&scheduler), (vec![30, 31], (32..64).collect()));

        scheduler.board().guesses.extend([(40, None), (33, None)]);
        assert_eq!(take_all(&scheduler), (vec![], vec![]));
        scheduler.begin_round(start.advanced(2), Parents::default());
        assert_eq!(take_all(&scheduler), (vec![33, 40], (64..70).collect()));
    }
}
