//! Runs a program. It never recurses: the ways that are left to try lie on a stack, between the
//! old values of the registers that were written since.

use std::ops::ControlFlow;

use crate::program::{Address, Instruction, Program, Register, Run, Set, Start};
use crate::text::{Text, Unit, Units};
use crate::unicode::case::CaseTable;

/// Stands for the start and the end of a group that took no part in the match.
pub const UNSET: u32 = u32::MAX;

/// A unit of work is a choice, a way back, or a character that a loop reads.
pub const WORK_BETWEEN_REPORTS: usize = 1024;
/// A larger stack is freed after its search.
const KEPT_ENTRIES: usize = 1 << 14;
const FEW_REGISTERS: usize = 16;

/// Hears of a long search every few microseconds, and may end it.
pub trait Monitor {
    type Stop;

    fn report(&mut self, stack_bytes: usize) -> Result<(), Self::Stop>;
}

/// Machine code for one program and one width of text. It does what the matcher would, with the same
/// work, so that a run counts the same steps either way.
pub trait Compiled {
    /// Where the match that begins at `position` ends. Adds its work to `work`, and has `report` take
    /// that down when it is enough. `report` also gets the size of the stack.
    fn attempt(
        &self,
        text: &Units<'_>,
        position: usize,
        registers: &mut [u32],
        work: &mut usize,
        report: &mut dyn FnMut(&mut usize, usize) -> ControlFlow<()>,
    ) -> ControlFlow<(), Option<usize>>;

    /// How many bytes it takes.
    fn footprint(&self) -> usize;
}

#[derive(Clone, Copy)]
enum Entry {
    Restore {
        register: Register,
        value: u32,
    },
    Resume {
        address: Address,
        position: u32,
    },
    /// The greedy run at the address may end anywhere from `floor` to just before `position`.
    GiveBack {
        address: Address,
        floor: u32,
        position: u32,
    },
    /// The lazy run at the address may end after `position`.
    TakeMore {
        address: Address,
        position: u32,
    },
}

/// The memory of a search, which later ones use again.
#[derive(Default)]
pub struct Matcher {
    registers: Vec<u32>,
    stack: Vec<Entry>,
    last_work: usize,
}

impl Matcher {
    /// The first match from `start` on, or if `is_sticky` only one that begins there, as the start
    /// and the end of each group.
    #[inline]
    pub fn find<U: Unit, M: Monitor>(
        &mut self,
        (program, compiled): (&Program, Option<&dyn Compiled>),
        units: &[U],
        start: usize,
        is_sticky: bool,
        monitor: &mut M,
    ) -> Result<Option<&[u32]>, M::Stop> {
        let count = program.register_count as usize;
        // A fill of a constant length takes no loop and no call.
        if self.registers.len() < count.max(FEW_REGISTERS) {
            self.registers.resize(count.max(FEW_REGISTERS), UNSET);
        }
        self.registers[..FEW_REGISTERS].fill(UNSET);
        if count > FEW_REGISTERS {
            self.registers[FEW_REGISTERS..count].fill(UNSET);
        }
        let text = Text { units, is_unicode: program.flags.is_unicode() };
        let (registers, stack) = (&mut self.registers[..count], &mut self.stack);
        let mut search = Search { program, text, registers, stack, monitor, work: 0, reports: 0 };
        let start = start - usize::from(text.pair_around(start).is_some());
        let is_found = match compiled {
            Some(code) => {
                let units = U::units(units);
                search.scan(start, is_sticky, |it, at| it.attempt_compiled(code, &units, at))
            }
            None => search.scan_uncompiled(start, is_sticky),
        };
        self.last_work = search.work + search.reports * WORK_BETWEEN_REPORTS;
        self.stack.clear();
        if self.stack.capacity() > KEPT_ENTRIES {
            self.stack.shrink_to(KEPT_ENTRIES);
        }
        Ok(is_found?.then(|| &self.registers[..2 * program.group_count()]))
    }

    /// Exchanges its registers, which begin with what [`Matcher::find`] last gave, for any others.
    #[inline]
    pub fn swap_registers(&mut self, others: &mut Vec<u32>) {
        std::mem::swap(&mut self.registers, others);
    }

    /// That of the latest search.
    pub fn last_work(&self) -> usize {
        self.last_work
    }
}

struct Search<'a, U, M> {
    program: &'a Program,
    text: Text<'a, U>,
    registers: &'a mut [u32],
    stack: &'a mut Vec<Entry>,
    monitor: &'a mut M,
    /// Since the last report.
    work: usize,
    reports: usize,
}

fn report<M: Monitor>(
    monitor: &mut M,
    work: &mut usize,
    stack_bytes: usize,
) -> Result<(), M::Stop> {
    while *work >= WORK_BETWEEN_REPORTS {
        *work -= WORK_BETWEEN_REPORTS;
        monitor.report(stack_bytes)?;
    }
    Ok(())
}

impl<U: Unit, M: Monitor> Search<'_, U, M> {
    #[inline(always)]
    fn scan(
        &mut self,
        mut start: usize,
        is_sticky: bool,
        attempt: impl Fn(&mut Self, usize) -> Result<Option<usize>, M::Stop>,
    ) -> Result<bool, M::Stop> {
        let (program, text) = (self.program, self.text);
        let is_pinned = is_sticky || matches!(program.start, Start::Anchored);
        if is_pinned && !program.first.admits_at(text.units, start) {
            return Ok(false);
        }
        let mut window_end = 0;
        loop {
            if !is_pinned {
                if let Some(landmark) = program.landmark.as_ref().filter(|_| start >= window_end) {
                    let Some([first, last]) = landmark.next_window(U::units(text.units), start)
                    else {
                        return Ok(false);
                    };
                    (start, window_end) = (first, last + 1);
                }
                let Some(candidate) = self.next_candidate(start) else { return Ok(false) };
                start = candidate + usize::from(text.pair_around(candidate).is_some());
            }
            if let Some(end) = attempt(self, start)? {
                self.registers[..2].copy_from_slice(&[start as u32, end as u32]);
                return Ok(true);
            }
            if is_pinned {
                return Ok(false);
            }
            if let Some(set) = program.leading_run {
                start = self.take_members(&program.sets[set as usize], start, u32::MAX).0;
            }
            let Some((_, next)) = text.after(start) else { return Ok(false) };
            start = next;
            self.spend(1)?;
        }
    }

    #[inline(never)]
    fn scan_uncompiled(&mut self, start: usize, is_sticky: bool) -> Result<bool, M::Stop> {
        self.scan(start, is_sticky, Search::attempt)
    }

    #[inline(always)]
    fn next_candidate(&self, start: usize) -> Option<usize> {
        let rest = &self.text.units[start..];
        let offset = match &self.program.start {
            Start::Anchored => Some(0),
            Start::Byte(byte) => U::find(rest, *byte),
            Start::Prefix(prefix) => prefix.find(rest),
            Start::ZeroOrAdmitted(_) if start == 0 => Some(0),
            Start::Admitted(filter) | Start::ZeroOrAdmitted(filter) => {
                (rest.iter().position(|&unit| filter.admits(unit.into())))
                    .or_else(|| filter.admits_at(rest, rest.len()).then_some(rest.len()))
            }
        };
        Some(start + offset?)
    }

    #[inline(always)]
    fn spend(&mut self, work: usize) -> Result<(), M::Stop> {
        self.work += work;
        if self.work < WORK_BETWEEN_REPORTS { Ok(()) } else { self.report() }
    }

    #[cold]
    fn report(&mut self) -> Result<(), M::Stop> {
        self.reports += self.work / WORK_BETWEEN_REPORTS;
        report(self.monitor, &mut self.work, size_of_val(self.stack.as_slice()))
    }

    #[inline(always)]
    fn attempt_compiled(
        &mut self,
        code: &dyn Compiled,
        units: &Units<'_>,
        at: usize,
    ) -> Result<Option<usize>, M::Stop> {
        let mut stopped = Ok(None);
        let mut hear = |work: &mut usize, bytes| {
            stopped = report(self.monitor, work, bytes).map(|()| None);
            if stopped.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        match code.attempt(units, at, self.registers, &mut self.work, &mut hear) {
            ControlFlow::Continue(end) => self.spend(0).map(|()| end),
            ControlFlow::Break(()) => stopped,
        }
    }

    #[inline(always)]
    fn write(&mut self, register: Register, value: u32) {
        let value = std::mem::replace(&mut self.registers[register as usize], value);
        self.stack.push(Entry::Restore { register, value });
    }

    #[inline(always)]
    fn admits(&self, filter: u32, position: usize) -> bool {
        self.program.filters[filter as usize].admits_at(self.text.units, position)
    }

    /// Where the match that begins at `position` ends. A failure leaves every group unset.
    #[inline(always)]
    fn attempt(&mut self, mut position: usize) -> Result<Option<usize>, M::Stop> {
        let (program, text, mut next) = (self.program, self.text, 0);
        loop {
            let address = next;
            next += 1;
            let here = position as u32;
            let reached = match program.instructions[address as usize] {
                Instruction::Unit(unit) => {
                    (text.unit(position) == Some(unit.into())).then_some(position + 1)
                }
                Instruction::Units { start, end } => {
                    let wanted = &program.literals[start as usize..end as usize];
                    let is_same = |(&unit, &wanted): (&U, &u16)| unit.into() == u32::from(wanted);
                    let found = text.units.get(position..position + wanted.len());
                    found
                        .filter(|found| found.iter().zip(wanted).all(is_same))
                        .map(|_| position + wanted.len())
                }
                Instruction::Member { set, is_backward } => text
                    .read(position, is_backward)
                    .filter(|&(character, _)| program.sets[set as usize].contains(character))
                    .map(|(_, end)| end),
                Instruction::GreedyRun { run, gives_back } => {
                    self.greedy_run(address, run, gives_back, position)?
                }
                Instruction::LazyRun { set, follow } => {
                    self.lazy_run(address, set, follow, position)?
                }
                Instruction::Assert(assertion) => {
                    text.satisfies(assertion, position).then_some(position)
                }
                Instruction::Fork([first, second]) => {
                    self.spend(1)?;
                    match (
                        self.admits(first.filter, position),
                        self.admits(second.filter, position),
                    ) {
                        (false, false) => None,
                        (true, true) => {
                            self.stack
                                .push(Entry::Resume { address: second.target, position: here });
                            next = first.target;
                            continue;
                        }
                        (takes_first, _) => {
                            next = if takes_first { first.target } else { second.target };
                            continue;
                        }
                    }
                }
                Instruction::Jump(target) => {
                    next = target;
                    continue;
                }
                Instruction::SavePosition(register) => {
                    self.write(register, here);
                    continue;
                }
                Instruction::Unset { first, end } => {
                    for register in first..end {
                        if self.registers[register as usize] != UNSET {
                            self.write(register, UNSET);
                        }
                    }
                    self.spend((end - first) as usize)?;
                    continue;
                }
                Instruction::ResetCounter(counter) => {
                    self.write(counter, 0);
                    continue;
                }
                Instruction::TestCounter { counter, min, max, exit } => {
                    let rounds = self.registers[counter as usize];
                    next = if rounds >= max { exit } else { next + u32::from(rounds < min) };
                    continue;
                }
                Instruction::Count { counter, head } => {
                    self.write(counter, self.registers[counter as usize] + 1);
                    self.spend(1)?;
                    next = head;
                    continue;
                }
                Instruction::RequireProgress { start, counted } => {
                    let is_needed = counted
                        .is_some_and(|(counter, min)| self.registers[counter as usize] < min);
                    (is_needed || self.registers[start as usize] != here).then_some(position)
                }
                Instruction::BeginLook { saved, on_failure } => {
                    // Nothing backtracks into a look that has ended, so no old value matters.
                    self.registers[saved as usize] = here;
                    self.registers[saved as usize + 1] = self.stack.len() as u32;
                    self.stack.extend(
                        on_failure.map(|address| Entry::Resume { address, position: here }),
                    );
                    continue;
                }
                Instruction::EndLook { saved, is_negated } => {
                    self.forget_choices(self.registers[saved as usize + 1] as usize);
                    (!is_negated).then_some(self.registers[saved as usize] as usize)
                }
                Instruction::Backreference { group, ignores_case, is_backward } => {
                    self.backreference(group as usize, ignores_case, is_backward, position)?
                }
                Instruction::Accept => return Ok(Some(position)),
            };
            match reached {
                Some(reached) => position = reached,
                None => match self.backtrack()? {
                    Some(choice) => (next, position) = choice,
                    None => return Ok(None),
                },
            }
        }
    }

    /// Where the latest choice that is left goes on.
    #[inline(always)]
    fn backtrack(&mut self) -> Result<Option<(Address, usize)>, M::Stop> {
        while let Some(entry) = self.stack.pop() {
            let (address, reached) = match entry {
                Entry::Restore { register, value } => {
                    self.registers[register as usize] = value;
                    continue;
                }
                Entry::Resume { address, position } => {
                    return Ok(Some((address, position as usize)));
                }
                Entry::GiveBack { address, floor, position } => {
                    let Instruction::GreedyRun { run, .. } =
                        self.program.instructions[address as usize]
                    else {
                        unreachable!("only a greedy run gives back");
                    };
                    (address, self.end_run(address, run, floor as usize, position as usize - 1)?)
                }
                Entry::TakeMore { address, position } => {
                    let Instruction::LazyRun { set, follow } =
                        self.program.instructions[address as usize]
                    else {
                        unreachable!("only a lazy run takes more");
                    };
                    match self.take_members(&self.program.sets[set as usize], position as usize, 1)
                    {
                        (end, 1) => (address, self.lazy_run(address, set, follow, end)?),
                        _ => continue,
                    }
                }
            };
            if let Some(reached) = reached {
                return Ok(Some((address + 1, reached)));
            }
        }
        Ok(None)
    }

    /// Drops the choices above a height of the stack, but not the old values of registers.
    fn forget_choices(&mut self, height: usize) {
        self.stack.extract_if(height.., |entry| !matches!(entry, Entry::Restore { .. })).count();
    }

    /// Where up to `max` members end, and how many they are.
    #[inline(always)]
    fn take_members(&self, set: &Set, mut position: usize, max: u32) -> (usize, u32) {
        if !(U::IS_WIDE && self.text.is_unicode) {
            let rest = &self.text.units[position..];
            let rest = &rest[..rest.len().min(max as usize)];
            let count =
                rest.iter().position(|&unit| !set.contains(unit.into())).unwrap_or(rest.len());
            return (position + count, count as u32);
        }
        // Neighbours in a text tend to lie in the same range.
        let (mut count, mut range) = (0, 0..0);
        while count < max
            && let Some((character, end)) = self.text.after(position)
        {
            if !range.contains(&character) {
                let Some(next) = set.members.range_of(character) else { break };
                range = next;
            }
            (position, count) = (end, count + 1);
        }
        (position, count)
    }

    #[inline(always)]
    fn greedy_run(
        &mut self,
        address: Address,
        run: Run,
        gives_back: bool,
        start: usize,
    ) -> Result<Option<usize>, M::Stop> {
        let set = &self.program.sets[run.set as usize];
        let (end, count) = self.take_members(set, start, run.max);
        self.spend(count as usize)?;
        if count < run.min || !gives_back {
            return Ok((count >= run.min).then_some(end));
        }
        let has_pairs = end - start > count as usize;
        let floor = match has_pairs {
            true => self.take_members(set, start, run.min).0,
            false => start + run.min as usize,
        };
        self.end_run(address, run, floor, end)
    }

    /// The last place from `floor` to `last` at which what follows the run has a chance.
    #[inline(always)]
    fn end_run(
        &mut self,
        address: Address,
        run: Run,
        floor: usize,
        last: usize,
    ) -> Result<Option<usize>, M::Stop> {
        let follow = &self.program.filters[run.follow as usize];
        let end = (floor..last + 1).rfind(|&end| {
            follow.admits_at(self.text.units, end) && self.text.pair_around(end).is_none()
        });
        if let Some(end) = end.filter(|&end| end > floor) {
            self.stack.push(Entry::GiveBack { address, floor: floor as u32, position: end as u32 });
        }
        self.spend(1).map(|()| end)
    }

    /// The first place from `start` on at which what follows the run has a chance.
    #[inline(always)]
    fn lazy_run(
        &mut self,
        address: Address,
        set: u32,
        follow: u32,
        start: usize,
    ) -> Result<Option<usize>, M::Stop> {
        let (set, mut position) = (&self.program.sets[set as usize], start);
        while !self.admits(follow, position) {
            match self.text.after(position) {
                Some((character, end)) if set.contains(character) => position = end,
                _ => return self.spend(position - start).map(|()| None),
            }
        }
        self.stack.push(Entry::TakeMore { address, position: position as u32 });
        self.spend(1 + position - start).map(|()| Some(position))
    }

    fn backreference(
        &mut self,
        group: usize,
        ignores_case: bool,
        is_backward: bool,
        mut position: usize,
    ) -> Result<Option<usize>, M::Stop> {
        let (text, start, end) =
            (self.text, self.registers[2 * group], self.registers[2 * group + 1]);
        if start == UNSET || end == UNSET {
            return Ok(Some(position));
        }
        let captured = Text { units: &text.units[start as usize..end as usize], ..text };
        let table = ignores_case.then(|| CaseTable::of(text.is_unicode));
        let canonical =
            |character| table.map_or(character, |table| table.representative(character));
        let mut cursor = if is_backward { captured.units.len() } else { 0 };
        while let Some((wanted, rest)) = captured.read(cursor, is_backward) {
            self.spend(1)?;
            match text.read(position, is_backward) {
                Some((found, next)) if found == wanted || canonical(found) == canonical(wanted) => {
                    (cursor, position) = (rest, next);
                }
                _ => return Ok(None),
            }
        }
        Ok(Some(position))
    }
}
