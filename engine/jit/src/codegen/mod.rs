//! The two back ends, which turn the block IR of any tier into machine code.
//!
//! They get a *resolved* program: its constants are plain numbers, its calls are of addresses, and its
//! first block has the parameters of an `extern "C"` function. So they know nothing of JavaScript.

mod cranelift;
mod direct;
mod machine_code;

use std::cell::{OnceCell, RefCell};

use birdstrike_base::options::{BackEnd, Options, Tier};
use birdstrike_optimizer::block::{Cause, Program};
use birdstrike_optimizer::ir::{Machine, MachineOp, Op, Width};
use birdstrike_runtime::Vm;
use birdstrike_runtime::heap::Allocator;

pub(crate) use machine_code::MachineCode;

use cranelift::{Cranelift, Effort, Queued};

/// A resolved program, and the addresses that a back end needs besides.
pub(crate) struct Unit<'a> {
    pub program: &'a Program,
    pub tier: Tier,
    pub exits: Exits,
    pub wants_assembly: bool,
}

/// What the code does when a check fails. A [`Cause`] is one check's way to its exit.
#[derive(Clone, Copy)]
pub(crate) enum Exits {
    /// It calls one of these functions with the engine, `code`, the cause, and the address that
    /// [`MachineCode::exit_words`] takes. It returns what the first gives.
    Call { deoptimize: i64, log_frame: i64, code: i64 },
    /// It returns a number that tells the cause.
    Return(fn(&Cause) -> u32),
}

/// Machine code that may not be ready yet. Dropping it cancels the work, unless that has begun.
pub(crate) enum Job {
    Done(Box<Outcome>),
    Queued(Queued),
}

/// The code and its assembly, if that was wanted, or else what the back end found wrong.
pub(crate) type Outcome = Result<(MachineCode, String), Failure>;

pub(crate) enum Failure {
    /// The system has no executable memory to give, or Cranelift does not know this processor.
    CannotRun,
    Cranelift(String),
}

impl Job {
    /// Gives the job back if it is not done.
    pub fn finish(self) -> Result<Outcome, Job> {
        match self {
            Job::Done(outcome) => Ok(*outcome),
            Job::Queued(queued) => match queued.poll() {
                Some(module) => Ok(module.map(|it| (MachineCode::Cranelift(it), String::new()))),
                None => Err(Job::Queued(queued)),
            },
        }
    }
}

/// Those of one engine. Each is set up only when it is first used.
#[derive(Default)]
pub(crate) struct BackEnds {
    cranelift: [OnceCell<Option<Cranelift>>; 3],
    code_space: RefCell<direct::CodeSpace>,
}

/// The back end that compiles for this tier.
pub fn back_end_of(tier: Tier, options: &Options) -> BackEnd {
    let usual = if tier == Tier::Optimizing { BackEnd::Cranelift } else { BackEnd::Direct };
    if direct::is_available() { options.back_end.unwrap_or(usual) } else { BackEnd::Cranelift }
}

impl BackEnds {
    /// Only Cranelift's work for the optimizing tier is worth another thread.
    pub fn compile(&self, vm: &mut Vm, unit: &Unit<'_>) -> Job {
        if back_end_of(unit.tier, &vm.options) == BackEnd::Direct {
            let space = &mut *self.code_space.borrow_mut();
            return Job::Done(Box::new(direct::compile(unit, EngineAddresses::of(vm), space)));
        }
        let effort = Effort::for_unit(unit, &vm.options);
        match self.cranelift[effort as usize].get_or_init(|| Cranelift::new(vm, effort)) {
            Some(cranelift) => cranelift.compile(vm, unit),
            None => Job::Done(Box::new(Err(Failure::CannotRun))),
        }
    }
}

/// What the back ends need of the engine for calls and for allocation.
#[derive(Clone, Copy)]
struct EngineAddresses {
    vm: i64,
    allocators: i64,
    make_room: i64,
}

impl EngineAddresses {
    const CURSOR: i32 = std::mem::offset_of!(Allocator, cursor) as i32;
    const LIMIT: i32 = std::mem::offset_of!(Allocator, limit) as i32;

    fn of(vm: &mut Vm) -> EngineAddresses {
        extern "C" fn make_room(vm: &mut Vm, size_class: u32, cells: u32) {
            vm.heap.make_room(size_class, cells);
        }
        EngineAddresses {
            allocators: address_of(&raw mut vm.heap.allocators),
            vm: address_of(&raw mut *vm),
            make_room: address_of(make_room as *const ()),
        }
    }

    fn allocator(self, size_class: u32) -> i64 {
        self.allocators + i64::from(size_class) * size_of::<Allocator>() as i64
    }
}

/// The bits of a resolved constant, with zeros above its width.
fn constant_bits(constant: Op) -> i64 {
    match constant {
        Machine(MachineOp::IntConstant(Width::Word64, bits)) => bits,
        Machine(MachineOp::IntConstant(_, bits)) => (bits as u32).into(),
        Machine(MachineOp::FloatConstant(bits)) => bits as i64,
        other => unreachable!("resolving has left {other:?}"),
    }
}

/// The address of something that compiled code will use for as long as it exists.
pub(crate) fn address_of<T: ?Sized>(place: *const T) -> i64 {
    place.expose_provenance() as i64
}
