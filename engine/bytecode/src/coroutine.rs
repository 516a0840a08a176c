//! Generators, async functions and modules: functions that suspend.
//!
//! They are compiled to plain bytecode, so no tier knows of them. To suspend, a function copies its
//! live registers to a *frame*, which is a context, and returns. To resume it, the runtime calls a
//! closure of the same function that has captured the frame, with a `new.target` other than
//! `undefined`. The function then jumps to where it stopped, and copies the registers back.
//!
//! A jump into the middle of a loop would make it irreducible. So the way leads through the header
//! of each loop around the suspension, which sends it on.

use crate::Instruction::*;
use crate::{
    Analysis, Body, CompareOp, Instruction, Offset, Operand, Predicate, Register, RegisterList,
    RuntimeFunction, TypeSlot,
};

/// The slot of a frame that has the number of the latest suspension.
const STATE: u32 = 0;
/// The slot of a frame that has a [`Signal`].
pub const SIGNAL: u32 = 1;
/// The slot of a frame that has the value with which the function is resumed.
pub const RECEIVED: u32 = 2;
const FIRST_SAVED: u32 = 3;

/// How many more registers a function needs to suspend.
pub(crate) const EXTRA_REGISTERS: u16 = 3;
pub(crate) const MAX_SUSPENSIONS: usize = i16::MAX as usize;

/// Why a function is resumed, or why it suspends. A function that ends leaves the signal as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Signal {
    Next,
    Throw,
    Return,
    Yield,
    /// Yields an iterator result as it is, for `yield*`.
    Delegate,
    Await,
}

/// A place to suspend at. It holds a `Move` of the value to give to the runtime.
#[derive(Clone, Copy)]
pub(crate) struct Suspension {
    pub offset: Offset,
    /// `None` for the first, which makes the frame.
    pub signal: Option<Signal>,
}

/// Where a jump in the new code goes.
#[derive(Clone, Copy)]
enum Destination {
    /// To what stands for an old instruction.
    Old(Offset),
    Resumption(usize),
}

struct Rewriter<'a> {
    analysis: Analysis,
    suspensions: &'a [Suspension],
    /// The number of the suspension that control is on its way to, or `undefined`.
    pending: Register,
    /// This register and the next.
    spare: Register,
    instructions: Vec<Instruction>,
    jumps: Vec<(usize, Destination)>,
    resumptions: Vec<Offset>,
    type_slots: u32,
}

/// Puts real code in place of the suspensions, whose last [`EXTRA_REGISTERS`] are free.
pub(crate) fn insert_suspensions(code: &mut Body, suspensions: &[Suspension]) {
    let pending = Register(code.register_count - EXTRA_REGISTERS);
    let mut rewriter = Rewriter {
        analysis: Analysis::new(code),
        suspensions,
        pending,
        spare: Register(pending.0 + 1),
        instructions: Vec::new(),
        jumps: Vec::new(),
        resumptions: Vec::new(),
        type_slots: code.slots.types,
    };
    rewriter.jump(jump_if_undefined(Register::NEW_TARGET), Destination::Old(Offset(0)));
    rewriter.emit(LoadContext { dst: pending, context: Register::CONTEXT, depth: 0, index: STATE });
    rewriter.dispatch(Offset(0), &rewriter.destinations(Offset(0), Offset(u32::MAX)));

    let (mut moved, mut positions) = (Vec::new(), Vec::new());
    for (offset, &instruction) in (0..).map(Offset).zip(&code.instructions) {
        moved.push(rewriter.here());
        rewriter.rewrite(offset, instruction);
        positions.resize(rewriter.instructions.len(), code.positions[offset.index()]);
    }
    let Rewriter { mut instructions, jumps, resumptions, type_slots, .. } = rewriter;
    for (jump, destination) in jumps {
        *instructions[jump].jump_target_mut().expect("a jump") = match destination {
            Destination::Old(offset) => moved[offset.index()],
            Destination::Resumption(state) => resumptions[state],
        };
    }
    for handler in &mut code.handlers {
        handler.range = moved[handler.range.start.index()]..moved[handler.range.end.index()];
        handler.target = moved[handler.target.index()];
    }
    (code.instructions, code.positions) = (instructions.into(), positions.into());
    code.slots.types = type_slots;
}

fn jump_if_undefined(src: Register) -> Instruction {
    JumpIfTest { predicate: Predicate::Undefined, src, expected: true, target: Offset(0) }
}

impl Rewriter<'_> {
    fn here(&self) -> Offset {
        Offset(self.instructions.len() as u32)
    }

    fn emit(&mut self, instruction: Instruction) -> usize {
        self.instructions.push(instruction);
        self.instructions.len() - 1
    }

    fn jump(&mut self, jump: Instruction, destination: Destination) {
        let index = self.emit(jump);
        self.jumps.push((index, destination));
    }

    /// Makes an earlier jump come here.
    fn land(&mut self, jump: usize) {
        *self.instructions[jump].jump_target_mut().expect("a jump") = self.here();
    }

    fn rewrite(&mut self, offset: Offset, instruction: Instruction) {
        let inside = self.analysis.loop_at(offset).map(|it| self.destinations(offset, it.end));
        if let Some(destinations) = inside.filter(|destinations| !destinations.is_empty()) {
            let skip = self.emit(jump_if_undefined(self.pending));
            self.dispatch(offset, &destinations);
            self.land(skip);
            // It is so already, but now the optimizer sees that too.
            self.emit(LoadUndefined { dst: self.pending });
        }
        let state = self.resumptions.len();
        match (instruction, instruction.jump_target()) {
            (Move { src, .. }, _)
                if self.suspensions.get(state).is_some_and(|it| it.offset == offset) =>
            {
                self.suspend(state, src)
            }
            (_, Some(target)) => self.jump(instruction, Destination::Old(target)),
            (_, None) => _ = self.emit(instruction),
        }
    }

    /// The next stop on the way to each suspension from `start` to `end`, with the first state that
    /// leads there.
    fn destinations(&self, start: Offset, end: Offset) -> Vec<(usize, Destination)> {
        let count_before = |offset| self.suspensions.partition_point(|it| it.offset < offset);
        let loops = self.analysis.loops();
        let mut inner = loops[loops.partition_point(|it| it.header <= start)..].iter().peekable();
        let (mut state, mut destinations) = (count_before(start), Vec::new());
        while let Some(at) = self.suspensions.get(state).map(|it| it.offset).filter(|&at| at < end)
        {
            while inner.next_if(|it| it.end < at).is_some() {}
            let (destination, next) = match inner.peek().filter(|it| it.header <= at) {
                Some(it) => (Destination::Old(it.header), count_before(it.end)),
                None => (Destination::Resumption(state), state + 1),
            };
            destinations.push((state, destination));
            state = next;
        }
        destinations
    }

    /// A binary search for the pending state.
    fn dispatch(&mut self, from: Offset, destinations: &[(usize, Destination)]) {
        if let [(_, only)] = *destinations {
            if let Destination::Old(header) = only {
                self.clear_dead_registers(from, header);
            }
            return self.jump(Jump { target: Offset(0) }, only);
        }
        let (low, high) = destinations.split_at(destinations.len() / 2);
        let to_high = self.emit(JumpUnlessCompare {
            op: CompareOp::Less,
            lhs: self.pending,
            rhs: Operand::Int(high[0].0 as i16),
            slot: TypeSlot(self.type_slots),
            target: Offset(0),
        });
        self.type_slots += 1;
        self.dispatch(from, low);
        self.land(to_high);
        self.dispatch(from, high);
    }

    /// What a loop needs is restored only inside it. Without this, whatever those registers hold
    /// would seem live on the way there.
    fn clear_dead_registers(&mut self, from: Offset, header: Offset) {
        let needed = self.analysis.live_in(header).iter();
        let dead = needed
            .filter(|&it| it >= Register::FIRST_PARAMETER && !self.analysis.is_live_in(from, it));
        self.instructions.extend(dead.map(|dst| LoadUndefined { dst }));
    }

    fn saved_at(&self, suspension: Suspension) -> impl Iterator<Item = Register> {
        let live = self.analysis.live_in(Offset(suspension.offset.0 + 1));
        live.iter().filter(|&register| register >= Register::FIRST_PARAMETER)
    }

    fn suspend(&mut self, state: usize, mut result: Register) {
        let (suspension, spare) = (self.suspensions[state], self.spare);
        let saved: Vec<_> = (FIRST_SAVED..).zip(self.saved_at(suspension)).collect();
        let mut context = Register::CONTEXT;
        let store_int = |this: &mut Self, context, index, value| {
            this.emit(LoadInt { dst: spare, value });
            this.emit(StoreContext { context, src: spare, depth: 0, index });
        };
        if let Some(signal) = suspension.signal {
            store_int(self, context, SIGNAL, signal as i32);
        } else {
            let most = self.suspensions.iter().map(|&it| self.saved_at(it).count()).max();
            let size = FIRST_SAVED + most.unwrap_or(0) as u32;
            context = Register(spare.0 + 1);
            self.emit(CreateContext { dst: context, parent: Register::CONTEXT, size });
        }
        store_int(self, context, STATE, state as i32);
        for &(index, src) in &saved {
            self.emit(StoreInternal { context, src, index });
        }
        if suspension.signal.is_none() {
            result = spare;
            self.emit(Move { dst: spare, src: Register::CALLEE });
            let arguments = RegisterList { first: spare, count: 2 };
            self.emit(CallRuntime {
                function: RuntimeFunction::StartCoroutine,
                dst: result,
                arguments,
            });
        }
        self.emit(Return { src: result });

        self.resumptions.push(self.here());
        self.emit(LoadUndefined { dst: self.pending });
        for (index, dst) in saved {
            self.emit(LoadInternal { dst, context: Register::CONTEXT, depth: 0, index });
        }
    }
}
