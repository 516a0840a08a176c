//! The frame of the code: its entry, its stack of ways to go back, and its ends.

use std::mem::offset_of;

use birdstrike_bytecode::Offset;
use birdstrike_optimizer::block::{self, Assembler, Label, Terminator, Value};
use birdstrike_optimizer::gate::Gate;
use birdstrike_optimizer::ir::{
    Condition, Conversion, HeapRef, IntOp, Memory, Origin, Regions, Rep,
};
use birdstrike_optimizer::rules::Rule;
use birdstrike_regexp::WORK_BETWEEN_REPORTS;
use birdstrike_regexp::program::{Address, Instruction, Program, Register, SetIndex};

use super::characters::Tables;
use super::code::{Entry, FAILED, Frame, PAUSED};
use super::machine::Variable::{Mark, Position, Top, Work};
use super::machine::{Given, Machine};

const ENTRY_SIZE: i64 = size_of::<Entry>() as i64;

/// What takes an entry of the stack. The entry has its number, and then the words named here.
#[derive(Clone, Copy)]
pub(super) enum Stub {
    /// The bottom of the stack.
    Fail,
    /// A value, and its register.
    Restore,
    /// The position to go on from at the label.
    Resume(Label),
    /// The position after the one to try at the label, and the mark.
    GiveBack(Label),
    /// The position at which a member of the set is needed, before the label.
    TakeMore(SetIndex, Label),
}

const RESTORE: i64 = 1;

pub(super) struct Compiler<'a> {
    pub pattern: &'a Program,
    pub is_wide: bool,
    pub machine: Machine,
    pub tables: Tables,
    gate: &'a Gate,
    fired: Vec<Rule>,
    /// For the instructions that are jumped to.
    labels: Vec<Option<Label>>,
    stubs: Vec<Stub>,
    /// Goes back to the latest choice that is left.
    pub backtrack: Label,
    pause: Label,
}

pub(super) struct Output {
    pub program: block::Program,
    pub given: Given,
    /// What the code reads.
    pub tables: Vec<u8>,
    pub fired: Vec<Rule>,
}

pub(super) fn compile(pattern: &Program, is_wide: bool, gate: &Gate) -> Output {
    let function = HeapRef { index: 0, class: birdstrike_base::layout::Class::Managed };
    let nowhere = Origin { function, offset: Offset(0), basis: 0 };
    let mut asm = Assembler::new(nowhere, 32 * pattern.instructions.len());
    let entry = asm.label(false);
    asm.bind(entry);
    let [frame, registers, text, length, start] =
        [(); 5].map(|()| asm.parameter(entry, Rep::Word64));
    let [length, start] = [length, start].map(|it| asm.convert(Conversion::Word64ToWord32, it));
    let [tables, top, work] =
        [offset_of!(Frame, tables), offset_of!(Frame, top), offset_of!(Frame, work)]
            .map(|offset| asm.load(Memory::Word64, frame, offset as u32, Regions::ALL));
    let given = Given { frame, registers, text, length, tables };
    let mut machine = Machine { asm, given, values: [start, start, top, work], is_open: true };
    let (backtrack, pause) = (machine.label(false), machine.label(true));
    machine.here();
    machine.goto_unless(machine.get(Position), Condition::NotEqual, u64::from(PAUSED), backtrack);

    let mut compiler = Compiler {
        pattern,
        is_wide,
        machine,
        tables: Tables::default(),
        gate,
        fired: Vec::new(),
        labels: vec![None; pattern.instructions.len()],
        stubs: vec![Stub::Fail, Stub::Restore],
        backtrack,
        pause,
    };
    compiler.instructions();
    compiler.stubs();
    let Compiler { machine, tables, fired, .. } = compiler;
    Output { program: machine.asm.finish(), given, tables: tables.bytes, fired }
}

fn targets(instruction: Instruction, address: Address) -> [Option<Address>; 2] {
    match instruction {
        Instruction::Fork(branches) => branches.map(|branch| Some(branch.target)),
        Instruction::Jump(target) | Instruction::Count { head: target, .. } => [Some(target), None],
        Instruction::TestCounter { exit, .. } => [Some(exit), Some(address + 2)],
        Instruction::BeginLook { on_failure, .. } => [on_failure, None],
        _ => [None, None],
    }
}

impl Compiler<'_> {
    fn instructions(&mut self) {
        let mut is_loop_head = vec![false; self.labels.len()];
        for (address, &instruction) in (0..).zip(&self.pattern.instructions) {
            for target in targets(instruction, address).into_iter().flatten() {
                self.labels[target as usize].get_or_insert_with(|| self.machine.label(false));
                is_loop_head[target as usize] |= target <= address;
            }
        }
        for (address, &instruction) in self.pattern.instructions.iter().enumerate() {
            if let Some(label) = self.labels[address] {
                self.machine.bind(label);
                if is_loop_head[address] {
                    self.pause_if_due(label);
                }
            }
            self.instruction(address as Address, instruction);
        }
    }

    /// Ask last, once the rule is known to apply.
    pub fn allows(&mut self, rule: Rule) -> bool {
        let allows = self.gate.is_enabled(rule);
        self.fired.extend(allows.then_some(rule));
        allows
    }

    pub fn label(&self, address: Address) -> Label {
        self.labels[address as usize].expect("the instruction is jumped to")
    }

    /// Only round a loop can the stack grow without bound.
    fn pause_if_due(&mut self, head: Label) {
        let it = &mut self.machine;
        let (due, go_on) = (it.label(true), it.label(false));
        it.goto_unless(it.get(Work), Condition::UnsignedLess, WORK_BETWEEN_REPORTS as u64, due);
        let limit = it.load(Memory::Word64, it.given.frame, offset_of!(Frame, limit));
        it.goto_unless(it.get(Top), Condition::UnsignedLessOrEqual, limit, due);
        it.goto(go_on);
        it.bind(due);
        self.push(Stub::Resume(head), &[self.machine.get(Position)]);
        self.machine.goto(self.pause);
        self.machine.bind(go_on);
    }

    pub fn push(&mut self, stub: Stub, words: &[Value]) {
        let number = match stub {
            Stub::Restore => RESTORE,
            _ => {
                self.stubs.push(stub);
                self.stubs.len() as i64 - 1
            }
        };
        let it = &mut self.machine;
        let number = it.asm.int32(number);
        for (index, &word) in [number].iter().chain(words).enumerate() {
            it.store(Memory::Word32, it.get(Top), 4 * index, word);
        }
        it.add(Top, ENTRY_SIZE);
    }

    /// Sets a register until the code goes back past this place.
    pub fn write(&mut self, register: Register, value: Value) {
        let words = [self.machine.register(register), self.machine.asm.int32(register.into())];
        self.push(Stub::Restore, &words);
        self.machine.overwrite(register, value);
    }

    pub fn stack_height(&mut self) -> Value {
        let it = &mut self.machine;
        let bottom = it.load(Memory::Word64, it.given.frame, offset_of!(Frame, bottom));
        let bytes = it.asm.int(IntOp::Subtract, it.get(Top), bottom);
        it.asm.convert(Conversion::Word64ToWord32, bytes)
    }

    /// Drops the choices above a height of the stack, but not the old values of registers.
    pub fn forget_choices(&mut self, height: Value) {
        let it = &mut self.machine;
        let bottom = it.load(Memory::Word64, it.given.frame, offset_of!(Frame, bottom));
        let first = it.asm.indexed(bottom, height, 1);
        let [head, done] = [(); 2].map(|()| it.asm.label(false));
        let [from, to] = [(); 2].map(|()| it.asm.parameter(head, Rep::Word64));
        it.asm.goto(head, &[first, first]);
        it.asm.bind(head);
        let is_left = it.asm.compare(Condition::UnsignedLess, from, it.get(Top));
        it.asm.goto_if(is_left, false, done);
        for offset in [0, 8] {
            let half = it.load(Memory::Word64, from, offset);
            it.store(Memory::Word64, to, offset, half);
        }
        let stub = it.load(Memory::Word32, from, 0);
        let (is_kept, after) =
            (it.asm.equal(stub, RESTORE), it.asm.int(IntOp::Add, to, ENTRY_SIZE));
        let next = [it.asm.int(IntOp::Add, from, ENTRY_SIZE), it.asm.select(is_kept, after, to)];
        it.asm.goto(head, &next);
        it.asm.bind(done);
        let top = it.asm.int(IntOp::Add, to, 0i64);
        it.set(Top, top);
    }

    pub fn leave(&mut self, result: Value) {
        let it = &mut self.machine;
        it.store(Memory::Word64, it.given.frame, offset_of!(Frame, work), it.get(Work));
        let result = it.asm.convert(Conversion::Uint32ToWord64, result);
        it.asm.end(Terminator::Return(result));
        it.is_open = false;
    }

    fn leave_with(&mut self, result: u32) {
        let result = self.machine.asm.int32(result.into());
        self.leave(result);
    }

    fn stubs(&mut self) {
        let it = &mut self.machine;
        it.bind(self.backtrack);
        it.goto_unless(
            it.get(Work),
            Condition::UnsignedLess,
            WORK_BETWEEN_REPORTS as u64,
            self.pause,
        );
        let pop = it.here();
        it.add(Top, -ENTRY_SIZE);
        let number = it.load(Memory::Word32, it.get(Top), 0);
        let blocks = Vec::from_iter(self.stubs.iter().map(|_| it.asm.label(false)));
        it.asm.end(Terminator::Switch(number, blocks.clone()));
        let popped = it.values;
        for (stub, block) in std::mem::take(&mut self.stubs).into_iter().zip(blocks) {
            self.machine.asm.bind(block);
            self.machine.values = popped;
            self.stub(stub, pop);
        }
        let it = &mut self.machine;
        it.bind(self.pause);
        it.store(Memory::Word64, it.given.frame, offset_of!(Frame, top), it.get(Top));
        self.leave_with(PAUSED);
    }

    fn stub(&mut self, stub: Stub, pop: Label) {
        let it = &mut self.machine;
        let word = |it: &mut Machine, index: usize| it.load(Memory::Word32, it.get(Top), 4 * index);
        match stub {
            Stub::Fail => return self.leave_with(FAILED),
            Stub::Restore => {
                let (value, register) = (word(it, 1), word(it, 2));
                let address = it.asm.indexed(it.given.registers, register, 4);
                it.store(Memory::Word32, address, 0, value);
                return it.goto(pop);
            }
            _ => {}
        }
        let position = word(it, 1);
        it.set(Position, position);
        match stub {
            Stub::GiveBack(_) => {
                let mark = word(it, 2);
                it.set(Mark, mark);
                it.add(Position, -1i64);
            }
            Stub::TakeMore(set, _) => self.take_member(set, false, pop),
            _ => {}
        }
        if let Stub::Resume(label) | Stub::GiveBack(label) | Stub::TakeMore(_, label) = stub {
            self.machine.goto(label);
        }
    }
}
