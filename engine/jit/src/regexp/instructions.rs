//! The code for each instruction of a pattern. The matcher is the reference for what each does, and
//! for how much work it counts.

use birdstrike_optimizer::ir::Condition::{Equal, NotEqual, UnsignedLess, UnsignedLessOrEqual};
use birdstrike_optimizer::ir::IntOp;
use birdstrike_optimizer::rules::Rule;
use birdstrike_regexp::UNSET;
use birdstrike_regexp::program::{
    Address, Branch, FilterIndex, Instruction, Register, Run, SetIndex,
};

use super::control::{Compiler, Stub};
use super::machine::Variable::{Mark, Position, Work};

/// No text is as long.
const ENDLESS: u32 = 1 << 30;

impl Compiler<'_> {
    pub(super) fn instruction(&mut self, address: Address, instruction: Instruction) {
        let (fail, it) = (self.backtrack, &mut self.machine);
        let position = it.get(Position);
        match instruction {
            Instruction::Unit(unit) => self.take_units(&[unit]),
            Instruction::Units { start, end } => {
                self.take_units(&self.pattern.literals[start as usize..end as usize])
            }
            Instruction::Member { set, is_backward } => self.take_member(set, is_backward, fail),
            Instruction::GreedyRun { run, gives_back } => self.greedy_run(run, gives_back),
            Instruction::LazyRun { set, follow } => self.lazy_run(set, follow),
            Instruction::Assert(assertion) => {
                let holds = self.satisfies(assertion);
                self.machine.goto_if(holds, false, fail);
            }
            Instruction::Fork(branches) => self.fork(branches),
            Instruction::Jump(target) => self.jump(target),
            Instruction::SavePosition(register) => self.write(register, position),
            Instruction::Unset { first, end } => self.unset(first..end),
            Instruction::ResetCounter(counter) => {
                let zero = it.asm.int32(0);
                self.write(counter, zero);
            }
            Instruction::TestCounter { counter, min, max, exit } => {
                let (rounds, [exit, round]) =
                    (it.register(counter), [exit, address + 2].map(|it| self.label(it)));
                let it = &mut self.machine;
                it.goto_unless(rounds, UnsignedLess, u64::from(max), exit);
                let is_needed = it.asm.compare(UnsignedLess, rounds, u64::from(min));
                it.goto_if(is_needed, true, round);
            }
            Instruction::Count { counter, head } => {
                let rounds = it.register(counter);
                let rounds = it.asm.int(IntOp::Add, rounds, 1i64);
                self.write(counter, rounds);
                self.machine.add(Work, 1i64);
                self.jump(head);
            }
            Instruction::RequireProgress { start, counted } => {
                let done = it.label(false);
                if let Some((counter, min)) = counted {
                    let rounds = it.register(counter);
                    let is_needed = it.asm.compare(UnsignedLess, rounds, u64::from(min));
                    it.goto_if(is_needed, true, done);
                }
                let start = it.register(start);
                it.goto_unless(start, NotEqual, position, fail);
                it.bind(done);
            }
            Instruction::BeginLook { saved, on_failure } => {
                it.overwrite(saved, position);
                let height = self.stack_height();
                self.machine.overwrite(saved + 1, height);
                if let Some(address) = on_failure {
                    self.push(Stub::Resume(self.label(address)), &[position]);
                }
            }
            Instruction::EndLook { saved, is_negated } => {
                let height = it.register(saved + 1);
                self.forget_choices(height);
                if is_negated {
                    return self.machine.goto(fail);
                }
                let position = self.machine.register(saved);
                self.machine.set(Position, position);
            }
            Instruction::Backreference { group, .. } => self.backreference(group),
            Instruction::Accept => self.leave(position),
        }
    }

    fn jump(&mut self, target: Address) {
        self.machine.goto(self.label(target));
    }

    fn take_units(&mut self, units: &[u16]) {
        let it = &mut self.machine;
        let last = it.asm.int(IntOp::Add, it.get(Position), units.len() as u64 - 1);
        it.goto_unless(last, UnsignedLess, it.given.length, self.backtrack);
        for (offset, &wanted) in units.iter().enumerate() {
            let unit = self.unit_at(self.machine.get(Position), offset);
            self.machine.goto_unless(unit, Equal, u64::from(wanted), self.backtrack);
        }
        self.machine.add(Position, units.len() as u64);
    }

    fn unset(&mut self, registers: std::ops::Range<Register>) {
        for register in registers.clone() {
            let it = &mut self.machine;
            let (value, unset, done) =
                (it.register(register), it.asm.int32(UNSET.into()), it.label(false));
            it.goto_unless(value, NotEqual, unset, done);
            self.write(register, unset);
            self.machine.bind(done);
        }
        self.machine.add(Work, registers.len() as u64);
    }

    fn fork(&mut self, branches: [Branch; 2]) {
        let [first, second] = branches.map(|branch| self.label(branch.target));
        let filters = branches.map(|branch| self.pattern.filters[branch.filter as usize]);
        self.machine.add(Work, 1i64);
        let (class, may_take_first) = (self.class_here(), self.machine.label(false));
        let admitted = self.admits(filters[0], class);
        self.machine.goto_if(admitted, true, may_take_first);
        let admitted = self.admits(filters[1], class);
        self.machine.goto_if(admitted, false, self.backtrack);
        self.machine.goto(second);
        self.machine.bind(may_take_first);
        if filters[0].overlaps(filters[1]) || !self.allows(Rule::SkipChoice) {
            let admitted = self.admits(filters[1], class);
            self.machine.goto_if(admitted, false, first);
            self.push(Stub::Resume(second), &[self.machine.get(Position)]);
        }
        self.machine.goto(first);
    }

    /// Moves past up to `max` members, and counts each as work.
    fn take_members(&mut self, set: SetIndex, max: u32) {
        let has_pairs = self.has_pairs();
        let it = &mut self.machine;
        let done = it.label(false);
        // Without pairs, the position counts the members.
        let counter = if has_pairs { Work } else { Position };
        let limit =
            (max < ENDLESS).then(|| it.asm.int(IntOp::Add, it.get(counter), u64::from(max)));
        it.mark_position();
        let head = it.here();
        limit.inspect(|&limit| it.goto_unless(it.get(counter), UnsignedLess, limit, done));
        self.take_member(set, false, done);
        let it = &mut self.machine;
        if has_pairs {
            it.add(Work, 1i64);
        }
        it.goto(head);
        it.bind(done);
        if !has_pairs {
            it.spend_since(it.get(Mark));
        }
    }

    fn greedy_run(&mut self, Run { set, min, max, follow }: Run, gives_back: bool) {
        if min == 1 {
            self.take_member(set, false, self.backtrack);
            self.machine.add(Work, 1i64);
        } else if min > 1 {
            let it = &mut self.machine;
            let enough = it.asm.int(IntOp::Add, it.get(Work), u64::from(min));
            self.take_members(set, min);
            self.machine.goto_unless(self.machine.get(Work), Equal, enough, self.backtrack);
        }
        if max > min {
            self.take_members(set, if max < ENDLESS { max - min } else { max });
        }
        if gives_back {
            self.end_run(follow);
        }
    }

    /// Goes back, as far as the mark, to where what follows has a chance.
    fn end_run(&mut self, follow: FilterIndex) {
        let it = &mut self.machine;
        let retry = it.here();
        it.add(Work, 1i64);
        let (head, earlier, found, done) =
            (it.here(), it.label(false), it.label(false), it.label(false));
        if self.has_pairs() {
            let splits_pair = self.splits_pair();
            self.machine.goto_if(splits_pair, true, earlier);
        }
        self.goto_if_admitted(follow, found);
        let it = &mut self.machine;
        it.bind(earlier);
        it.goto_unless(it.get(Mark), UnsignedLess, it.get(Position), self.backtrack);
        it.add(Position, -1i64);
        it.goto(head);
        it.bind(found);
        it.goto_unless(it.get(Mark), UnsignedLess, it.get(Position), done);
        let words = [it.get(Position), it.get(Mark)];
        self.push(Stub::GiveBack(retry), &words);
        self.machine.bind(done);
    }

    fn lazy_run(&mut self, set: SetIndex, follow: FilterIndex) {
        let it = &mut self.machine;
        let retry = it.here();
        it.mark_position();
        let (head, stuck, found) = (it.here(), it.label(false), it.label(false));
        self.goto_if_admitted(follow, found);
        self.take_member(set, false, stuck);
        let it = &mut self.machine;
        it.goto(head);
        it.bind(stuck);
        it.spend_since(it.get(Mark));
        it.goto(self.backtrack);
        it.bind(found);
        it.spend_since(it.get(Mark));
        it.add(Work, 1i64);
        self.push(Stub::TakeMore(set, retry), &[self.machine.get(Position)]);
    }

    /// Forwards, unit by unit.
    fn backreference(&mut self, group: u32) {
        let it = &mut self.machine;
        let (done, end) = (it.label(false), it.register(2 * group + 1));
        it.goto_unless(end, UnsignedLessOrEqual, it.given.length, done);
        let start = it.register(2 * group);
        it.set(Mark, start);
        let head = it.here();
        it.goto_unless(it.get(Mark), UnsignedLess, end, done);
        it.add(Work, 1i64);
        it.goto_unless(it.get(Position), UnsignedLess, it.given.length, self.backtrack);
        let [wanted, found] = [Mark, Position].map(|at| self.unit_at(self.machine.get(at), 0));
        let it = &mut self.machine;
        it.goto_unless(found, Equal, wanted, self.backtrack);
        it.add(Mark, 1i64);
        it.add(Position, 1i64);
        it.goto(head);
        it.bind(done);
    }
}
