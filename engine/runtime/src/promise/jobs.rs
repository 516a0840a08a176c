//! The job queue.

use std::collections::VecDeque;

use crate::heap::Trace;
use crate::{Capability, JsResult, Object, RealmId, Settlement, Value, Vm};

/// Goes on with the engine's own work, which the value describes. An exception that it lets out is
/// uncaught.
pub type Continuation = fn(&mut Vm, Value, Settlement) -> JsResult<()>;

/// What waits for a promise, and the realm in which it began to.
#[derive(Clone, Copy, Trace)]
pub(crate) enum Reaction {
    Handlers {
        on_fulfilled: Value,
        on_rejected: Value,
        capability: Option<Capability>,
        realm: RealmId,
    },
    Resume(Continuation, Value, RealmId),
}

#[derive(Trace)]
#[trace(owns = size_of::<Job>())]
pub(crate) enum Job {
    React(Reaction, Settlement),
    ResolveThenable { promise: Object, thenable: Value, then: Value },
}

/// What runs after the script.
#[derive(Default, Trace)]
pub(crate) struct Queues {
    pub jobs: VecDeque<Job>,
    /// Functions that the host calls, each when no job is left.
    pub tasks: VecDeque<Value>,
    pub rejections: super::Rejections,
}

impl Vm {
    #[inline]
    pub(super) fn enqueue(&mut self, job: Job) {
        self.heap.account(size_of::<Job>());
        self.queues.jobs.push_back(job);
    }

    /// Calls `resume` with `data` from a job, after those that are already waiting.
    pub fn enqueue_job(&mut self, resume: Continuation, data: Value) {
        let reaction = Reaction::Resume(resume, data, self.current_realm());
        self.enqueue(Job::React(reaction, Ok(Value::UNDEFINED)));
    }

    pub fn has_jobs(&self) -> bool {
        !self.queues.jobs.is_empty()
    }

    /// Runs jobs until none is left. Each counts a step, since builtins alone can go on for ever.
    pub fn run_jobs(&mut self) -> JsResult<()> {
        while let Some(job) = self.queues.jobs.pop_front() {
            self.weak.clear_kept_values();
            match job {
                Job::React(reaction, settlement) => {
                    let (Reaction::Handlers { realm, .. } | Reaction::Resume(.., realm)) = reaction;
                    self.in_realm(realm, |vm| vm.react(reaction, settlement))?;
                }
                Job::ResolveThenable { promise, thenable, then } => {
                    let realm =
                        then.as_object().and_then(Object::realm).unwrap_or(self.current_realm());
                    self.in_realm(realm, |vm| {
                        vm.call_with_resolving_functions(promise, then, thenable)
                    })?;
                }
            }
            self.step()?;
        }
        Ok(())
    }

    /// Calls `function` once no job is left, after the tasks that are already waiting.
    pub fn enqueue_task(&mut self, function: Value) {
        self.queues.tasks.push_back(function);
    }

    /// Runs the jobs, and then each task with the jobs that it brings.
    pub fn run_event_loop(&mut self) -> JsResult<()> {
        self.run_jobs()?;
        while let Some(task) = self.queues.tasks.pop_front() {
            self.weak.clear_kept_values();
            self.call(task, Value::UNDEFINED, &[])?;
            self.run_jobs()?;
        }
        Ok(())
    }

    fn react(&mut self, reaction: Reaction, mut settlement: Settlement) -> JsResult<()> {
        let (handler, argument, capability) = match (reaction, settlement) {
            (Reaction::Resume(resume, data, _), _) => return resume(self, data, settlement),
            (Reaction::Handlers { on_fulfilled: handler, capability, .. }, Ok(value))
            | (Reaction::Handlers { on_rejected: handler, capability, .. }, Err(value)) => {
                (handler, value, capability)
            }
        };
        if handler.as_function().is_some() {
            let result = self.call(handler, Value::UNDEFINED, &[argument]);
            settlement = self.settlement_of(result)?;
        }
        capability.map_or(Ok(()), |capability| capability.settle(self, settlement))
    }
}
