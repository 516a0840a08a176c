//! Register allocation, by linear scan over whole intervals.
//!
//! A value takes a free register when it is defined. If there is none, either it or a value that is used
//! less for its length goes to a slot of the frame, for all its life. So a value never changes its home,
//! and blocks agree on all homes without any repair between them.
//!
//! A value that outlasts calls prefers a register that calls keep. It takes another only if it is used
//! more often than it would have to be saved around them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use birdstrike_optimizer::block::{Instruction, Program, Terminator, Value};
use birdstrike_optimizer::ir::{Machine, MachineOp, Rep};
use cranelift_entity::EntityRef;

use super::super::constant_bits;
use super::folding::{Folding, is_copy};
use super::intervals::{Interval, Intervals, ONCE, Position};
use super::registers::{
    ARGUMENTS, CALLEE_SAVED, CALLER_SAVED, COUNT, FLOATS, Register, RegisterSet,
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Home {
    /// Nothing uses the value, or it is folded.
    #[default]
    None,
    Register(Register),
    /// The word of the frame with this index.
    Slot(u32),
    Constant(i64),
}

/// From the stack pointer up, a frame has a list of arguments for one call, the registers that are saved
/// around one call, the slots, and the registers that the function has to keep for its caller.
pub(super) struct Allocation {
    homes: Vec<Home>,
    /// For each call, the values that outlast it and had a register which it does not keep.
    endangered: Vec<(Position, Value)>,
    pub used: RegisterSet,
    /// The index of the first word for saved registers.
    pub save_area: u32,
    /// With the slots.
    pub frame_words: u32,
}

#[derive(Clone, Copy)]
struct Tenant {
    value: Value,
    start: Position,
    interval: Interval,
}

struct Scan<'a> {
    program: &'a Program,
    intervals: &'a Intervals,
    allocation: Allocation,
    taken: RegisterSet,
    tenants: [Option<Tenant>; COUNT],
    spilled: Vec<Tenant>,
    longest_list: u32,
    most_saved: u32,
}

impl Allocation {
    pub fn new(program: &Program, folding: &Folding<'_>, intervals: &Intervals) -> Allocation {
        let constant = |it| Home::Constant(constant_bits(it));
        let homes = program.values.values().map(|it| it.constant.map_or(Home::None, constant));
        let allocation = Allocation {
            homes: homes.collect(),
            endangered: Vec::new(),
            used: RegisterSet::default(),
            save_area: 0,
            frame_words: 0,
        };
        let mut scan = Scan {
            program,
            intervals,
            allocation,
            taken: RegisterSet::default(),
            tenants: [None; COUNT],
            spilled: Vec::new(),
            longest_list: 0,
            most_saved: 0,
        };
        scan.reserve_for_variables();
        let copies = scan.run(folding);
        let mut allocation = scan.assign_slots();
        for (copy, original) in copies {
            allocation.homes[copy.index()] = allocation.home(original);
        }
        allocation
    }

    pub fn home(&self, value: Value) -> Home {
        self.homes[value.index()]
    }

    /// The registers to save around the call at this position.
    pub fn saved_at(&self, call: Position) -> RegisterSet {
        let from_here = &self.endangered[self.endangered.partition_point(|it| it.0 < call)..];
        let mut saved = RegisterSet::default();
        for &(_, value) in from_here.iter().take_while(|it| it.0 == call) {
            if let Home::Register(register) = self.home(value) {
                saved.insert(register);
            }
        }
        saved
    }
}

impl Scan<'_> {
    fn reserve_for_variables(&mut self) {
        for &(value, variable) in &self.program.variables {
            let register = CALLEE_SAVED.iter().nth(variable.into()).expect("variables are few");
            self.allocation.homes[value.index()] = Home::Register(register);
            self.allocation.used.insert(register);
            self.taken.insert(register);
        }
    }

    /// Gives each value that only copies another, with that other.
    fn run(&mut self, folding: &Folding<'_>) -> Vec<(Value, Value)> {
        let (program, mut copies) = (self.program, Vec::new());
        for (&parameter, register) in
            program.blocks[program.layout[0]].parameters.iter().zip(ARGUMENTS)
        {
            self.define(parameter, 0, Home::Register(register));
        }
        for &label in &program.layout {
            let (block, mut position) = (&program.blocks[label], self.intervals.starts[label]);
            // No jump has given these a home if the block cannot be reached.
            block.parameters.iter().for_each(|&it| self.define(it, position - 1, Home::None));
            for instruction in &block.instructions {
                if !self.intervals.needs_no_code(instruction) {
                    self.visit(instruction, position, folding);
                } else if is_copy(instruction.op) {
                    copies.extend(instruction.result.map(|copy| (copy, instruction.arguments[0])));
                }
                position += 1;
            }
            if let Terminator::Goto(target, arguments) = &block.terminator {
                for (&parameter, &argument) in
                    program.blocks[*target].parameters.iter().zip(arguments)
                {
                    self.define(parameter, position, self.allocation.home(argument));
                }
            }
        }
        copies
    }

    fn visit(&mut self, instruction: &Instruction, position: Position, folding: &Folding<'_>) {
        match instruction.op {
            Machine(MachineOp::CallNative(call)) => {
                let listed =
                    call.list_start.map_or(0, |it| instruction.arguments.len() - usize::from(it));
                self.longest_list = self.longest_list.max(listed as u32);
                self.note_call(position);
            }
            Machine(MachineOp::BumpAllocate(..)) => self.note_call(position),
            _ => {}
        }
        if let Some(result) = instruction.result {
            // Most instructions overwrite their first operand.
            let first = instruction.arguments.first();
            let first = first.map(|&it| folding.folded(it).map_or(it, |it| it.arguments[0]));
            self.define(result, position, first.map_or(Home::None, |it| self.allocation.home(it)));
        }
    }

    fn note_call(&mut self, position: Position) {
        self.free_expired(position);
        let before = self.allocation.endangered.len();
        let tenants =
            self.taken.without(CALLEE_SAVED).iter().flat_map(|it| self.tenants[it.index()]);
        self.allocation.endangered.extend(tenants.map(|tenant| (position, tenant.value)));
        self.most_saved = self.most_saved.max((self.allocation.endangered.len() - before) as u32);
    }

    fn free_expired(&mut self, position: Position) {
        for register in self.taken.iter() {
            if self.tenants[register.index()].is_some_and(|it| it.interval.end <= position) {
                self.taken.remove(register);
            }
        }
    }

    /// Gives the value a home, unless it has one or needs none. That is `preferred`, if it can be.
    fn define(&mut self, value: Value, start: Position, preferred: Home) {
        if self.allocation.home(value) != Home::None {
            return;
        }
        let Some(interval) = self.intervals.of(value, start) else { return };
        let tenant = Tenant { value, start, interval };
        self.free_expired(start);
        let [best, others] = self.candidates(tenant);
        let (free_best, free_others) = (best.without(self.taken), others.without(self.taken));
        let register = match preferred {
            Home::Register(register) if free_best.contains(register) => Some(register),
            _ => free_best.first().or(free_others.first()),
        };
        match register.or_else(|| self.evict_for(tenant, best.or(others))) {
            Some(register) => {
                self.tenants[register.index()] = Some(tenant);
                self.taken.insert(register);
                self.allocation.used.insert(register);
                self.allocation.homes[value.index()] = Home::Register(register);
            }
            None => self.spill(tenant),
        }
    }

    /// The registers that suit a value best, and the others that are better than a slot.
    fn candidates(&self, Tenant { value, start, interval }: Tenant) -> [RegisterSet; 2] {
        let calls = self.intervals.calls_between(start, interval.end);
        let only_if = |holds, set| if holds { set } else { RegisterSet::default() };
        let pays_for_saving = calls == 0 || interval.weight / 2 > calls;
        if self.program.values[value].rep == Rep::Float64 {
            return [only_if(pays_for_saving, FLOATS), RegisterSet::default()];
        }
        // The first use of one of these costs a push and a pop in every call of the function.
        let pays_for_pushing = interval.weight > 3 * ONCE;
        let kept =
            CALLEE_SAVED.and(self.allocation.used).or(only_if(pays_for_pushing, CALLEE_SAVED));
        if calls == 0 {
            [CALLER_SAVED, kept]
        } else {
            [kept, only_if(pays_for_saving, CALLER_SAVED)]
        }
    }

    fn evict_for(&mut self, newcomer: Tenant, candidates: RegisterSet) -> Option<Register> {
        let density = |it: Tenant| {
            (u64::from(it.interval.weight) << 16) / u64::from(it.interval.end - it.start + 1)
        };
        let tenants = candidates.iter().flat_map(|it| Some((it, self.tenants[it.index()]?)));
        let (register, weakest) = tenants.min_by_key(|it| density(it.1))?;
        (density(weakest) < density(newcomer)).then(|| {
            self.spill(weakest);
            register
        })
    }

    fn spill(&mut self, tenant: Tenant) {
        self.allocation.homes[tenant.value.index()] = Home::Slot(0);
        self.spilled.push(tenant);
    }

    fn assign_slots(mut self) -> Allocation {
        let allocation = &mut self.allocation;
        allocation.save_area = self.longest_list;
        allocation.frame_words = self.longest_list + self.most_saved;
        self.spilled.sort_by_key(|tenant| tenant.start);
        let mut by_end = BinaryHeap::<Reverse<(Position, u32)>>::new();
        for Tenant { value, start, interval } in self.spilled {
            let slot = match by_end.peek() {
                Some(&Reverse((end, slot))) if end <= start => {
                    by_end.pop();
                    slot
                }
                _ => {
                    allocation.frame_words += 1;
                    allocation.frame_words - 1
                }
            };
            by_end.push(Reverse((interval.end, slot)));
            allocation.homes[value.index()] = Home::Slot(slot);
        }
        self.allocation
    }
}
