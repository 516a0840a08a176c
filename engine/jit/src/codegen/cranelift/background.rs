//! Threads that run Cranelift while the program goes on.
//!
//! They are given Cranelift's IR and give machine code back, so they never see the heap.

use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::sync::{Arc, Mutex, Weak};
use std::thread;

use cranelift_codegen::Context;
use cranelift_codegen::ir::Function;
use cranelift_codegen::isa::OwnedTargetIsa;

use super::super::Failure;
use super::Module;

/// One thread of graph building cannot keep more busy.
const MAX_WORKERS: usize = 3;
const STACK_SIZE: usize = 8 << 20;

type Outcome = Result<Module, Failure>;

/// The threads end when this is dropped, each after the function that it is compiling.
pub(super) struct Workers(Sender<Task>);

struct Task {
    function: Function,
    outcome: Sender<Outcome>,
    job: Weak<()>,
}

/// Dropping it cancels the work, unless that has begun.
pub(crate) struct Queued {
    outcome: Receiver<Outcome>,
    _wanted: Arc<()>,
}

impl Queued {
    /// The outcome, as soon as there is one.
    pub fn poll(&self) -> Option<Outcome> {
        match self.outcome.try_recv() {
            Ok(outcome) => Some(outcome),
            Err(TryRecvError::Empty) => None,
            Err(TryRecvError::Disconnected) => {
                Some(Err(Failure::Cranelift("Cranelift panicked".to_owned())))
            }
        }
    }
}

impl Workers {
    /// `None` if there is no processor to spare.
    pub fn start(isa: &OwnedTargetIsa) -> Option<Workers> {
        let count = (thread::available_parallelism().ok()?.get() - 1).min(MAX_WORKERS);
        let (sender, queue) = mpsc::channel();
        let queue = Arc::new(Mutex::new(queue));
        for _ in 0..count {
            let (isa, queue) = (isa.clone(), queue.clone());
            let builder = thread::Builder::new().name("cranelift".to_owned());
            builder.stack_size(STACK_SIZE).spawn(move || work(&isa, &queue)).ok()?;
        }
        (count > 0).then_some(Workers(sender))
    }

    pub fn compile(&self, function: Function) -> Queued {
        let ((sender, outcome), wanted) = (mpsc::channel(), Arc::new(()));
        // If every worker has panicked, the job says so.
        _ = self.0.send(Task { function, outcome: sender, job: Arc::downgrade(&wanted) });
        Queued { outcome, _wanted: wanted }
    }
}

fn work(isa: &OwnedTargetIsa, queue: &Mutex<Receiver<Task>>) {
    let mut context = Context::new();
    let next_task = || queue.lock().ok()?.recv().ok();
    for task in std::iter::from_fn(next_task).filter(|task| task.job.strong_count() > 0) {
        context.clear();
        context.func = task.function;
        _ = task.outcome.send(Module::new(isa, &mut context));
    }
}
