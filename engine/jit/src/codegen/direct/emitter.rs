//! The walk over the blocks, with the function's way in and its way out.

use birdstrike_optimizer::block::{
    CauseId, ExitId, Instruction, Label, Program, Terminator, Value,
};
use birdstrike_optimizer::ir::{Machine, MachineOp, Op};
use cranelift_entity::SecondaryMap;
use dynasmrt::x64::X64Relocation;
use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi, VecAssembler};
use rustc_hash::FxHashMap;

use super::super::{EngineAddresses, Exits, Unit};
use super::allocation::{Allocation, Home};
use super::folding::Folding;
use super::intervals::{Intervals, Position};
use super::moves::Moves;
use super::registers::{ARGUMENTS, CALLEE_SAVED, RAX, RCX, Register};

pub(super) struct Emitter<'a> {
    pub code: VecAssembler<X64Relocation>,
    pub program: &'a Program,
    pub exits: Exits,
    pub engine: EngineAddresses,
    pub folding: &'a Folding<'a>,
    pub intervals: &'a Intervals,
    pub allocation: &'a Allocation,
    /// Of the instruction that is being written.
    pub position: Position,
    /// The label of each block, which is that of another if it only jumps there.
    labels: SecondaryMap<Label, Option<DynamicLabel>>,
    pub cause_labels: SecondaryMap<CauseId, Option<DynamicLabel>>,
    /// The constants that are too wide for an instruction, and lie behind the code.
    pub pool: FxHashMap<i64, DynamicLabel>,
    tables: Vec<(DynamicLabel, &'a [Label])>,
    /// What to write behind the blocks, for the rare cases of some instructions.
    slow_paths: Vec<(DynamicLabel, SlowPath<'a>)>,
    pub moves: Moves,
}

type SlowPath<'a> = Box<dyn FnOnce(&mut Emitter<'a>) + 'a>;

pub(super) struct Emitted {
    pub bytes: Vec<u8>,
    /// Where the instructions end.
    pub data_start: usize,
    pub exit_homes: SecondaryMap<ExitId, Vec<Home>>,
}

const PAGE: i32 = 4096;

impl<'a> Emitter<'a> {
    pub fn new(
        unit: &Unit<'a>,
        engine: EngineAddresses,
        folding: &'a Folding<'a>,
        intervals: &'a Intervals,
        allocation: &'a Allocation,
    ) -> Self {
        let program = unit.program;
        let (bytes, labels) =
            (6 * program.values.len() + 256, program.blocks.len() + program.causes.len());
        Emitter {
            code: VecAssembler::new_with_capacity(0, bytes, 0, 0, 2 * labels, 0, 4 * labels),
            program,
            exits: unit.exits,
            engine,
            folding,
            intervals,
            allocation,
            position: 0,
            labels: SecondaryMap::with_capacity(program.blocks.len()),
            cause_labels: SecondaryMap::with_capacity(program.causes.len()),
            pool: FxHashMap::default(),
            tables: Vec::new(),
            slow_paths: Vec::new(),
            moves: Moves::new(allocation),
        }
    }

    pub fn emit(mut self) -> Emitted {
        let order = self.order_blocks();
        self.enter();
        for (index, &label) in order.iter().enumerate() {
            self.block(label, order.get(index + 1).map(|&next| self.label(next)));
        }
        for (label, write) in std::mem::take(&mut self.slow_paths) {
            self.bind(label);
            write(&mut self);
        }
        let exit_homes = self.write_exits();
        let data_start = self.code.offset().0;
        self.write_data();
        let bytes = self.code.finalize().expect("each label is bound, within 2 GiB of its uses");
        Emitted { bytes, data_start, exit_homes }
    }

    /// Gives each block its label. A block that only jumps forwards gets no code.
    fn order_blocks(&mut self) -> Vec<Label> {
        let (program, mut hot, mut cold) = (self.program, Vec::new(), Vec::new());
        for &label in program.layout.iter().rev() {
            let block = &program.blocks[label];
            let is_empty = block.instructions.is_empty() && label != program.layout[0];
            let shared = match &block.terminator {
                Terminator::Goto(target, arguments) if is_empty => {
                    let mut pairs = program.blocks[*target].parameters.iter().zip(arguments);
                    let moves_nothing = pairs.all(|(&to, &from)| self.home(to) == self.home(from));
                    self.labels[*target].filter(|_| moves_nothing)
                }
                _ => None,
            };
            self.labels[label] = shared.or_else(|| {
                if block.is_cold { &mut cold } else { &mut hot }.push(label);
                Some(self.code.new_dynamic_label())
            });
        }
        hot.into_iter().rev().chain(cold.into_iter().rev()).collect()
    }

    fn label(&self, block: Label) -> DynamicLabel {
        self.labels[block].expect("a jump goes to a block of the layout")
    }

    pub fn bind(&mut self, label: DynamicLabel) {
        self.code.dynamic_label(label);
    }

    /// The label of code that `write` is going to add behind the blocks.
    pub fn slow_path(&mut self, write: impl FnOnce(&mut Self) + 'a) -> DynamicLabel {
        let label = self.code.new_dynamic_label();
        self.slow_paths.push((label, Box::new(write)));
        label
    }

    fn pushed_registers(&self) -> impl Iterator<Item = Register> + use<> {
        self.allocation.used.and(CALLEE_SAVED).iter()
    }

    /// With the pushed registers and the return address, it keeps the stack aligned for calls.
    fn frame_size(&self) -> i32 {
        let above = self.pushed_registers().count() as u32 + 1;
        8 * ((self.allocation.frame_words + above).next_multiple_of(2) - above) as i32
    }

    fn enter(&mut self) {
        self.pushed_registers().for_each(|register| x64!(self; push Rq(register.code())));
        let size = self.frame_size();
        // A large frame must not reach past the page that guards the end of the stack.
        for page in 1..=size / PAGE {
            let offset = -page * PAGE;
            x64!(self; mov QWORD [rsp + offset], rax);
        }
        if size > 0 {
            x64!(self; sub rsp, size);
        }
        let parameters = self.program.blocks[self.program.layout[0]].parameters.iter();
        for (&parameter, register) in parameters.zip(ARGUMENTS) {
            self.moves.add(self.allocation.home(parameter), Home::Register(register));
        }
        self.make_moves();
    }

    /// Returns what is in `rax`.
    pub fn leave(&mut self) {
        let size = self.frame_size();
        if size > 0 {
            x64!(self; add rsp, size);
        }
        for register in Vec::from_iter(self.pushed_registers()).into_iter().rev() {
            x64!(self; pop Rq(register.code()));
        }
        x64!(self; ret);
    }

    /// `next` is the label of the block that will follow.
    fn block(&mut self, label: Label, next: Option<DynamicLabel>) {
        let block = &self.program.blocks[label];
        self.bind(self.label(label));
        self.position = self.intervals.starts[label];
        for instruction in &block.instructions {
            if !self.intervals.needs_no_code(instruction) {
                self.instruction(instruction);
            }
            self.position += 1;
        }
        match block.terminator {
            Terminator::Goto(target, ref arguments) => {
                for (&parameter, &argument) in
                    self.program.blocks[target].parameters.iter().zip(arguments)
                {
                    self.moves.add(self.home(parameter), self.home(argument));
                }
                self.make_moves();
                self.jump(self.label(target), next);
            }
            Terminator::Branch(condition, then, otherwise) => {
                self.branch(condition, [then, otherwise].map(|it| self.label(it)), next)
            }
            Terminator::Switch(index, ref targets) => {
                let (index, table) = (self.register(index, RCX), self.code.new_dynamic_label());
                self.tables.push((table, targets));
                x64!(self
                    ; lea rax, [=>table]
                    ; movsxd rcx, DWORD [rax + Rq(index.code()) * 4]
                    ; add rax, rcx
                    ; jmp rax
                );
            }
            Terminator::Return(value) => {
                self.load(RAX, value);
                self.leave();
            }
            Terminator::Deoptimize(cause) => {
                let exit = self.cause_label(cause);
                self.jump(exit, None)
            }
            Terminator::Unreachable => x64!(self; ud2),
        }
    }

    fn branch(
        &mut self,
        bit: Value,
        [then, otherwise]: [DynamicLabel; 2],
        next: Option<DynamicLabel>,
    ) {
        if let Home::Constant(bit) = self.home(bit) {
            return self.jump(if bit != 0 { then } else { otherwise }, next);
        }
        let holds = self.test(bit);
        if Some(then) == next {
            return self.jump_if(holds.negated(), otherwise);
        }
        self.jump_if(holds, then);
        self.jump(otherwise, next);
    }

    fn jump(&mut self, target: DynamicLabel, next: Option<DynamicLabel>) {
        if Some(target) != next {
            x64!(self; jmp =>target);
        }
    }

    fn instruction(&mut self, instruction: &'a Instruction) {
        use MachineOp::*;
        let Instruction { op, ref arguments, result, cause, .. } = *instruction;
        let result = result.map_or(Home::None, |result| self.home(result));
        let cause = || cause.expect("a check has a cause");
        let op = match op {
            Machine(op) => op,
            Op::DeoptimizeIf(expected, _) => return self.exit_if(arguments[0], expected, cause()),
            other => unreachable!("{other:?} is no instruction of a resolved program"),
        };
        match (op, &arguments[..]) {
            (Int(op, width), &[left, right]) => self.int(op, width, result, left, right),
            (IntWithoutOverflow(op), &[left, right]) => {
                self.int_without_overflow(op, result, [left, right], cause())
            }
            (CountLeadingZeros, &[value]) => self.count_leading_zeros(result, value),
            (IntCompare(..) | FloatCompare(_), _) => self.compare_to_bit(result, instruction),
            (Select(_), &[bit, then, otherwise]) => self.select(result, bit, then, otherwise),
            (Float(op), &[left, right]) => self.float(op, result, left, right),
            (UnaryFloat(op), &[value]) => self.unary_float(op, result, value),
            (Convert(conversion), &[value]) => self.convert(conversion, result, value),
            (Load(memory, offset, _), &[address]) => self.read(memory, result, address, offset),
            (Store(memory, offset, _), &[address, value]) => {
                self.write(memory, address, offset, value)
            }
            (StackPointer, _) => {
                x64!(self; mov rax, rsp);
                self.put(result, RAX)
            }
            (BumpAllocate(size_class, count), _) => self.allocate(result, size_class, count),
            (LogFrame, _) => self.log_frame(cause()),
            (CallNative(call), _) => self.call_native(call, result, arguments),
            _ => unreachable!("{op:?} is no instruction of a resolved program"),
        }
    }

    fn write_data(&mut self) {
        self.code.align(8, 0);
        for (bits, label) in std::mem::take(&mut self.pool) {
            self.bind(label);
            self.code.push_i64(bits);
        }
        for (label, targets) in std::mem::take(&mut self.tables) {
            self.bind(label);
            let start = self.code.offset().0 as i32;
            for &target in targets {
                let place = self.code.labels().resolve_dynamic(self.label(target));
                self.code.push_i32(place.expect("the blocks are written").0 as i32 - start);
            }
        }
    }
}
