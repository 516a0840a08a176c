//! A JavaScript engine with an interpreter, a baseline JIT, a middle tier and a speculative optimizer.

#![forbid(unsafe_code)]

#[doc(hidden)]
pub mod compilation;
mod error;
mod frame_check;
mod shared_scripts;
mod tiering;

use std::rc::Rc;

pub use birdstrike_base::events::Events;
pub use birdstrike_base::faults::Fault;
pub use birdstrike_base::host::Host;
pub use birdstrike_base::options::{BackEnd, CompiledPart, DeoptPoint, FIXED_TIME, Options, Tier};
pub use birdstrike_base::phase::Phase;
pub use birdstrike_base::touch::{Touch, TouchKind};
use birdstrike_optimizer::ir::Reason;
use birdstrike_optimizer::rules::{Role, Rule};
use birdstrike_runtime::Vm;
pub use error::{Error, Limit, Location};
use frame_check::FrameCheck;
use tiering::Policy;
#[doc(hidden)]
pub use {
    birdstrike_base::number::MathFunction,
    birdstrike_base::{options::HOST_SCRIPT, random::RandomSequence, root::read_under, specifier},
    birdstrike_bytecode::{BinaryOp, CompareOp, with_syntax_tree},
    birdstrike_optimizer::typer_check,
    birdstrike_runtime::{Author, Exception},
};

/// One global scope with its heap and compiled code. Dropping it frees all of them.
pub struct Engine {
    vm: Box<Vm>,
    policy: Rc<Policy>,
    frame_check: Option<FrameCheck>,
}

impl Engine {
    pub fn new(mut options: Options, host: impl Host + 'static) -> Engine {
        options.fixed_clock |= options.verify_frames;
        options.eager |= options.always_compile || options.compile_second_call;
        options.tripwire = Default::default();
        let frame_check = options.verify_frames.then(|| FrameCheck::new(&options));
        let library = birdstrike_builtins::library(&options);
        let policy = Rc::new(Policy::new(&options));
        let mut vm = Vm::new(options, Box::new(host), library);
        vm.tiering = Some(policy.clone());
        Engine { vm, policy, frame_check }
    }

    /// Runs `source` as a script, and then the jobs of its promises. `name` stands for it in errors
    /// and traces.
    pub fn run(&mut self, name: &str, source: &str) -> Result<(), Error> {
        self.run_with(run_script, name, source)
    }

    /// Like [`Engine::run`], for a module. Under [`Options::allow_imports`] it may import files,
    /// by paths relative to `name`.
    pub fn run_module(&mut self, name: &str, source: &str) -> Result<(), Error> {
        self.run_with(run_module, name, source)
    }

    fn run_with(&mut self, run: Runner, name: &str, source: &str) -> Result<(), Error> {
        let ending = run(&mut self.vm, name, source);
        match (&mut self.frame_check, &ending) {
            (None, _) | (_, Err(Error::SelfCheck { .. })) => ending,
            (Some(frame_check), _) => {
                frame_check.check(&mut self.vm, run, name, source).and(ending)
            }
        }
    }

    pub fn events(&self) -> Events {
        let mut events = self.vm.events.clone();
        events.steps = self.vm.steps;
        events.reached_fault = self.vm.options.tripwire.is_tripped();
        events
    }

    /// The optimized compilations since the last call, under [`Options::record_compilations`].
    #[doc(hidden)]
    pub fn take_compilations(&mut self) -> Vec<compilation::Compilation> {
        compilation::Compilation::from_records(self.policy.jit.take_records())
    }

    /// The compilations of regular expressions since the last call, under [`Options::record_regexps`].
    #[doc(hidden)]
    pub fn take_regexp_compilations(&mut self) -> Vec<compilation::RegExpCompilation> {
        self.policy.jit.take_regexp_records().into_iter().map(Into::into).collect()
    }

    /// Has the evaluator note its values in this trace from now on, and gives back the one before.
    #[doc(hidden)]
    pub fn replace_value_trace(
        &mut self,
        trace: Option<compilation::ValueTrace>,
    ) -> Option<compilation::ValueTrace> {
        self.policy.jit.replace_value_trace(trace)
    }

    /// The first touch of each kind of open behaviour, in the order in which they happened.
    pub fn touches(&self) -> &[Touch] {
        self.vm.touches.all.as_slice()
    }

    /// For each of [`Engine::touches`], its script and its byte there.
    #[doc(hidden)]
    pub fn touch_places(&self) -> &[Option<(String, u32)>] {
        self.vm.touches.places.as_slice()
    }

    /// The exception behind the last [`Error::Uncaught`].
    #[doc(hidden)]
    pub fn uncaught(&self) -> Option<&Exception> {
        self.vm.thrown.uncaught.as_ref()
    }

    /// The first `most` of them, under [`Options::tracks_rejections`].
    #[doc(hidden)]
    pub fn unhandled_rejections(&mut self, most: usize) -> Vec<Exception> {
        self.vm.enter(|vm| vm.unhandled_rejections(most))
    }

    /// Each global that scripts declared or added, with a hash of all that it reaches.
    ///
    /// This runs no script code, and sees identity and cycles. Equal programs give equal digests
    /// in every tier of one version of the engine.
    #[doc(hidden)]
    pub fn digest_globals(&mut self) -> Vec<(String, u64)> {
        self.vm.enter(Vm::digest_globals)
    }
}

/// Runs a source that has a name.
type Runner = fn(&mut Vm, &str, &str) -> Result<(), Error>;

fn run_script(vm: &mut Vm, name: &str, source: &str) -> Result<(), Error> {
    let script = shared_scripts::compile(vm, name, source)
        .map_err(|error| Error::from_compiler(name, error))?;
    vm.enter(|vm| {
        let ending = vm.run_script(&script).and_then(|_| vm.run_event_loop());
        ending.map_err(|throw| Error::from_runtime(name, vm, throw))
    })
}

fn run_module(vm: &mut Vm, name: &str, source: &str) -> Result<(), Error> {
    let module =
        vm.compile_module(name, source).map_err(|error| Error::from_compiler(name, error))?;
    vm.enter(|vm| vm.run_module(module).map_err(|throw| Error::from_runtime(name, vm, throw)))
}

/// A named, optional rewrite of the optimizer, or of the compiler of regular expressions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rewrite {
    pub phase: &'static str,
    pub name: &'static str,
    /// Whether it only opens a path through the later phases, and so is seldom at fault.
    #[doc(hidden)]
    pub only_opens_a_path: bool,
}

/// Every rewrite. [`Options::disabled`] takes their names and their phases.
pub fn rewrites() -> impl Iterator<Item = Rewrite> {
    Rule::all().map(Rewrite::from)
}

/// Every key that [`Events::deopt_reasons`] can have in a program without natives.
pub fn deopt_reasons() -> impl Iterator<Item = &'static str> {
    let is_asked_for = |reason: &Reason| {
        reason.is_forced() || [Reason::Requested, Reason::HotLoop].contains(reason)
    };
    Reason::ALL.iter().filter(move |reason| !is_asked_for(reason)).map(|reason| reason.counted_as())
}

#[doc(hidden)]
impl From<Rule> for Rewrite {
    fn from(rule: Rule) -> Rewrite {
        Rewrite {
            phase: rule.phase(),
            name: rule.name(),
            only_opens_a_path: rule.role() == Role::Opening,
        }
    }
}
