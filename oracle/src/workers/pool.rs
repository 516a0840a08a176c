//! Spreads work over workers, and hands the results back in order.

use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;

use super::worker::StopCondition;
use super::{Worker, WorkerCommand};

/// Long-lived worker processes. They start when first needed, and end when the pool is dropped.
pub struct Pool {
    workers: Vec<Worker>,
}

impl Pool {
    pub fn new(command: &WorkerCommand, jobs: NonZeroUsize) -> Self {
        Pool { workers: (0..jobs.get()).map(|_| Worker::new(command.clone())).collect() }
    }

    /// Makes all work fail with [`WorkerError::Stopped`](super::WorkerError::Stopped) soon after `condition` comes true.
    pub fn stop_when(&mut self, condition: impl Fn() -> bool + Send + Sync + 'static) {
        let condition: StopCondition = Arc::new(condition);
        self.workers.iter_mut().for_each(|worker| worker.should_stop = condition.clone());
    }

    pub fn jobs(&self) -> usize {
        self.workers.len()
    }

    /// One of the workers, for work that is done in sequence.
    #[doc(hidden)]
    pub fn worker(&mut self) -> &mut Worker {
        &mut self.workers[0]
    }

    /// Lends `work` one worker as a pool of its own.
    #[doc(hidden)]
    pub fn of_one<T>(worker: &mut Worker, work: impl FnOnce(&mut Pool) -> T) -> T {
        let stand_in = Worker::new(worker.command.clone());
        let mut pool = Pool { workers: vec![std::mem::replace(worker, stand_in)] };
        let result = work(&mut pool);
        std::mem::swap(worker, pool.worker());
        result
    }

    /// Lends `work` each worker as a pool of its own.
    #[doc(hidden)]
    pub fn split<T>(&mut self, work: impl FnOnce(&mut [Pool]) -> T) -> T {
        let alone = |worker| Pool { workers: vec![worker] };
        let mut members: Vec<Pool> = self.workers.drain(..).map(alone).collect();
        let result = work(&mut members);
        self.workers.extend(members.into_iter().flat_map(|member| member.workers));
        result
    }

    /// Calls `work` on the items in parallel, and `consume` on the calling thread with each result,
    /// in the order of the items, until it breaks or fails.
    ///
    /// What `consume` sees does not depend on the number of workers, and a slow item holds up no
    /// other worker.
    #[doc(hidden)]
    pub fn for_each<T: Sync, R: Send, E>(
        &mut self,
        items: &[T],
        work: impl Fn(&mut Worker, &T) -> R + Sync,
        mut consume: impl FnMut(&T, R) -> Result<ControlFlow<()>, E>,
    ) -> Result<(), E> {
        let (next_item, done) = (AtomicUsize::new(0), AtomicBool::new(false));
        thread::scope(|scope| {
            let (sender, results) = mpsc::channel();
            for worker in self.workers.iter_mut().take(items.len()) {
                let (sender, work, next_item, done) = (sender.clone(), &work, &next_item, &done);
                scope.spawn(move || {
                    while !done.load(Ordering::Relaxed) {
                        let index = next_item.fetch_add(1, Ordering::Relaxed);
                        let Some(item) = items.get(index) else { break };
                        // Once `consume` is done, nobody wants the result.
                        let _ = sender.send((index, work(worker, item)));
                    }
                });
            }
            drop(sender);

            let (mut early, mut due) = (BTreeMap::new(), 0);
            for (index, result) in results {
                early.insert(index, result);
                while let Some(result) = early.remove(&due) {
                    let flow = consume(&items[due], result);
                    if !matches!(flow, Ok(ControlFlow::Continue(()))) {
                        done.store(true, Ordering::Relaxed);
                        return flow.map(drop);
                    }
                    due += 1;
                }
            }
            Ok(())
        })
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    use super::*;
    use crate::observation::Run;
    use crate::observe::Request;
    use crate::settings::Settings;
    use crate::workers::WorkerError;

    fn pool_without_a_program() -> Pool {
        let command = WorkerCommand::new("no-such-worker-program", [""; 0]);
        Pool::new(&command, NonZeroUsize::new(2).unwrap())
    }

    #[test]
    fn results_come_in_order_although_the_first_ends_last() {
        let first_and_last = Barrier::new(2);
        let mut seen = Vec::new();
        let work = |_: &mut Worker, &item: &u32| {
            if item == 0 || item == 9 {
                first_and_last.wait();
            }
            item * 2
        };
        let consume = |_: &u32, result| {
            seen.push(result);
            Ok::<_, ()>(if result == 6 {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            })
        };
        pool_without_a_program().for_each(&Vec::from_iter(0..10), work, consume).unwrap();
        assert_eq!(seen, [0, 2, 4, 6]);
    }

    #[test]
    fn a_worker_that_cannot_start_is_an_error_and_not_a_crash() {
        let request = Request::new(&Run::of_interpreter(), &Settings::default(), "1");
        let result = pool_without_a_program().worker().observe(request);
        assert!(matches!(result, Err(WorkerError::Start(_))));
    }
}
