//! Boa's queue of jobs. Its own waits for timers by spinning, and the clock never moves here.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{self, Poll, Waker};

use boa_engine::job::{Job, JobExecutor, NativeAsyncJob, TimeoutJob};
use boa_engine::{Context, JsObject, JsResult, JsValue};

#[derive(Default)]
pub(super) struct Jobs {
    ready: RefCell<VecDeque<Job>>,
    /// They load modules, and wait for `Atomics.notify`.
    unstarted: RefCell<VecDeque<NativeAsyncJob>>,
    timeouts: RefCell<Vec<TimeoutJob>>,
    tasks: RefCell<VecDeque<JsObject>>,
    is_stopped: Cell<bool>,
}

impl Jobs {
    pub fn add_task(&self, function: JsObject) {
        self.tasks.borrow_mut().push_back(function);
    }

    pub fn stop(&self) {
        self.is_stopped.set(true);
    }

    /// Runs jobs, timeouts and tasks until nothing more can happen.
    pub fn run_event_loop(&self, context: &mut Context) -> JsResult<()> {
        let context = RefCell::new(context);
        let mut futures = Vec::new();
        while !self.is_stopped.get() {
            futures.extend(self.unstarted.take().into_iter().map(|job| job.call(&context)));
            let (before, mut outcome) = (futures.len(), Ok(()));
            futures.retain_mut(|future| {
                match Pin::new(future).poll(&mut task::Context::from_waker(Waker::noop())) {
                    Poll::Ready(Err(error)) => outcome = Err(error),
                    Poll::Ready(Ok(_)) => {}
                    Poll::Pending => return true,
                }
                false
            });
            outcome?;
            let context = &mut context.borrow_mut();
            let has_moved = futures.len() < before || !self.unstarted.borrow().is_empty();
            if !(self.run_job(context)? || has_moved || self.pass_time(context)?) {
                break;
            }
        }
        Ok(())
    }

    /// Whether there was one.
    fn run_job(&self, context: &mut Context) -> JsResult<bool> {
        let job = self.ready.borrow_mut().pop_front();
        context.clear_kept_objects();
        match job {
            Some(Job::PromiseJob(job)) => job.call(context).map(|_| true),
            Some(Job::GenericJob(job)) => job.call(context).map(|_| true),
            _ => Ok(false),
        }
    }

    /// Runs the shortest timeout, or else the next task. Returns whether there was any.
    fn pass_time(&self, context: &mut Context) -> JsResult<bool> {
        let mut timeouts = self.timeouts.take();
        timeouts.retain(|job| !job.cancelled());
        let shortest = (0..timeouts.len()).min_by_key(|&index| timeouts[index].timeout());
        let timeout = shortest.map(|index| timeouts.remove(index));
        self.timeouts.replace(timeouts);
        if let Some(timeout) = timeout {
            return timeout.call(context).map(|_| true);
        }
        let task = self.tasks.borrow_mut().pop_front();
        task.map_or(Ok(false), |task| task.call(&JsValue::undefined(), &[], context).map(|_| true))
    }
}

impl JobExecutor for Jobs {
    fn enqueue_job(self: Rc<Self>, job: Job, _: &mut Context) {
        match job {
            Job::PromiseJob(_) | Job::GenericJob(_) => self.ready.borrow_mut().push_back(job),
            Job::AsyncJob(job) => self.unstarted.borrow_mut().push_back(job),
            Job::TimeoutJob(job) => self.timeouts.borrow_mut().push(job),
            // A host need not clean up a registry, and nothing here sets an interval.
            _ => {}
        }
    }

    fn run_jobs(self: Rc<Self>, context: &mut Context) -> JsResult<()> {
        while self.run_job(context)? {}
        Ok(())
    }
}
