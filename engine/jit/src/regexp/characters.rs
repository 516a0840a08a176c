//! Reading the text, and testing its characters against filters and sets.
//!
//! A unit's *class* is its bit in a filter: the unit itself in Latin-1, and one more each for all other
//! units and for the end of the text.

use birdstrike_optimizer::block::{Label, Terminator, Value};
use birdstrike_optimizer::ir::Condition::{NotEqual, UnsignedLess, UnsignedLessOrEqual};
use birdstrike_optimizer::ir::{IntOp, Memory, Regions, Rep};
use birdstrike_optimizer::rules::Rule;
use birdstrike_regexp::program::{FilterIndex, SetIndex};
use birdstrike_regexp::{Assertion, CharSet, Filter, LINE_TERMINATORS};
use rustc_hash::FxHashMap;

use super::control::Compiler;
use super::machine::Variable::Position;

#[derive(Default)]
pub(super) struct Tables {
    pub bytes: Vec<u8>,
    /// Where each filter has a byte for each class.
    filters: FxHashMap<Filter, usize>,
    /// Where each set has its *bounds*, the characters at which membership changes.
    bounds: FxHashMap<CharSet, usize>,
}

impl Tables {
    fn of_filter(&mut self, filter: Filter) -> usize {
        *self.filters.entry(filter).or_insert_with(|| {
            append(&mut self.bytes, (0..=Filter::END).map(|class| filter.has(class).into()))
        })
    }

    fn bounds_of(&mut self, set: &CharSet) -> usize {
        let bounds = set.ranges().flat_map(|range| [*range.start(), range.end() + 1]);
        let bytes = bounds.flat_map(u32::to_ne_bytes);
        *self.bounds.entry(set.clone()).or_insert_with(|| append(&mut self.bytes, bytes))
    }
}

fn append(bytes: &mut Vec<u8>, table: impl Iterator<Item = u8>) -> usize {
    let start = bytes.len().next_multiple_of(4);
    bytes.resize(start, 0);
    bytes.extend(table);
    start
}

impl Compiler<'_> {
    /// Whether a pair of surrogates is one character.
    pub(super) fn has_pairs(&self) -> bool {
        self.is_wide && self.pattern.flags().is_unicode()
    }

    pub(super) fn unit_at(&mut self, position: Value, offset: usize) -> Value {
        let (memory, it) =
            (if self.is_wide { Memory::Uint16 } else { Memory::Uint8 }, &mut self.machine);
        let address = it.asm.indexed(it.given.text, position, memory.size());
        it.load(memory, address, offset * memory.size() as usize)
    }

    /// What `read` makes of the unit so far from the position, or `outside` if the text has none there.
    fn with_unit(
        &mut self,
        distance: i64,
        outside: Value,
        read: impl FnOnce(&mut Self, Value) -> Value,
    ) -> Value {
        let it = &mut self.machine;
        let (none, done) = (it.asm.inner_label(true), it.asm.inner_label(false));
        let at = if distance == 0 {
            it.get(Position)
        } else {
            it.asm.int(IntOp::Add, it.get(Position), distance)
        };
        let is_inside = it.asm.compare(UnsignedLess, at, it.given.length);
        it.asm.goto_if(is_inside, false, none);
        let unit = self.unit_at(at, 0);
        let value = read(self, unit);
        let asm = &mut self.machine.asm;
        asm.goto(done, &[value]);
        asm.bind(none);
        asm.goto(done, &[outside]);
        asm.bind(done);
        asm.parameter(done, asm.program.values[outside].rep)
    }

    fn class_of(&mut self, character: Value) -> Value {
        let wide = u64::from(Filter::WIDE);
        if self.is_wide { self.machine.asm.int(IntOp::Min, character, wide) } else { character }
    }

    pub(super) fn class_here(&mut self) -> Value {
        let end = self.machine.asm.int32(Filter::END.into());
        self.with_unit(0, end, Self::class_of)
    }

    pub(super) fn admits(&mut self, filter: Filter, class: Value) -> Value {
        let mut admitted = (0..=Filter::END).filter(|&class| filter.has(class));
        let Some(first) = admitted.next() else { return self.machine.asm.bit(false) };
        let (count, last) = admitted.fold((1, first), |(count, _), class| (count + 1, class));
        if count == Filter::END + 1 {
            return self.machine.asm.bit(true);
        }
        let compares = count == last - first + 1 && self.allows(Rule::CompareRange);
        let it = &mut self.machine;
        if compares && count == 1 {
            it.asm.equal(class, u64::from(first))
        } else if compares {
            let place = it.asm.int(IntOp::Subtract, class, u64::from(first));
            it.asm.compare(UnsignedLess, place, u64::from(count))
        } else {
            let address = it.asm.indexed(it.given.tables, class, 1);
            let byte = it.load(Memory::Uint8, address, self.tables.of_filter(filter));
            it.asm.compare(NotEqual, byte, 0i64)
        }
    }

    pub(super) fn goto_if_admitted(&mut self, filter: FilterIndex, target: Label) {
        let class = self.class_here();
        let admitted = self.admits(self.pattern.filters[filter as usize], class);
        self.machine.goto_if(admitted, true, target);
    }

    fn contains(&mut self, set: &CharSet, character: Value) -> Value {
        let (filter, last) =
            (Filter::of_set(set), if self.has_pairs() { char::MAX as u32 } else { 0xFFFF });
        let has_all_wide = set.range_of(Filter::WIDE).is_some_and(|range| range.end > last);
        let is_exact = !filter.has(Filter::WIDE) || has_all_wide;
        if !self.is_wide || is_exact && self.allows(Rule::SkipSetSearch) {
            let class = self.class_of(character);
            return self.admits(filter, class);
        }
        let asm = &mut self.machine.asm;
        let (wide, done) = (asm.inner_label(true), asm.inner_label(false));
        let is_latin1 = asm.compare(UnsignedLess, character, u64::from(Filter::WIDE));
        asm.goto_if(is_latin1, false, wide);
        let admitted = self.admits(filter, character);
        self.machine.asm.goto(done, &[admitted]);
        self.machine.asm.bind(wide);
        let is_member = self.search_bounds(set, character);
        let asm = &mut self.machine.asm;
        asm.goto(done, &[is_member]);
        asm.bind(done);
        asm.parameter(done, Rep::Bit)
    }

    /// A member has an odd number of bounds at or below it.
    fn search_bounds(&mut self, set: &CharSet, character: Value) -> Value {
        let (table, tables) = (self.tables.bounds_of(set) as u32, self.machine.given.tables);
        let asm = &mut self.machine.asm;
        let [head, done] = [(); 2].map(|()| asm.inner_label(false));
        let [low, high] = [(); 2].map(|()| asm.parameter(head, Rep::Word32));
        let all = [asm.int32(0), asm.int32(2 * set.ranges().len() as i64)];
        asm.goto(head, &all);
        asm.bind(head);
        let is_open = asm.compare(UnsignedLess, low, high);
        asm.goto_if(is_open, false, done);
        let sum = asm.int(IntOp::Add, low, high);
        let middle = asm.int(IntOp::ShiftRightUnsigned, sum, 1i64);
        let (address, above) = (asm.indexed(tables, middle, 4), asm.int(IntOp::Add, middle, 1i64));
        let bound = asm.load(Memory::Word32, address, table, Regions::ALL);
        let is_reached = asm.compare(UnsignedLessOrEqual, bound, character);
        let half = [asm.select(is_reached, above, low), asm.select(is_reached, high, middle)];
        asm.goto(head, &half);
        asm.bind(done);
        asm.has_bits(low, 1, true)
    }

    /// Whether the unit is one of the 1,024 from `first` on.
    fn is_surrogate(&mut self, unit: Value, first: u64) -> Value {
        let place = self.machine.asm.int(IntOp::Subtract, unit, first);
        self.machine.asm.compare(UnsignedLess, place, 0x400i64)
    }

    pub(super) fn splits_pair(&mut self) -> Value {
        let no = self.machine.asm.bit(false);
        let [follows_lead, is_at_trail] = [(-1, 0xD800), (0, 0xDC00)].map(|(distance, first)| {
            self.with_unit(distance, no, |it, unit| it.is_surrogate(unit, first))
        });
        self.machine.asm.int(IntOp::And, follows_lead, is_at_trail)
    }

    /// The character that the unit next to the position is part of, and how far that moves the position.
    fn whole_character(&mut self, unit: Value, is_backward: bool) -> [Value; 2] {
        let (own, other, step) =
            if is_backward { (0xDC00, 0xD800, -1) } else { (0xD800, 0xDC00, 1) };
        let asm = &mut self.machine.asm;
        let (pair, single, done) =
            (asm.inner_label(true), asm.inner_label(false), asm.inner_label(false));
        let (zero, steps) = (asm.int32(0), [step, 2 * step].map(|it| asm.int32(it)));
        let may_pair = self.is_surrogate(unit, own);
        self.machine.asm.end(Terminator::Branch(may_pair, pair, single));
        self.machine.asm.bind(pair);
        let partner = self.with_unit(if is_backward { -2 } else { 1 }, zero, |_, unit| unit);
        let is_pair = self.is_surrogate(partner, other);
        let asm = &mut self.machine.asm;
        asm.goto_if(is_pair, false, single);
        let [lead, trail] = if is_backward { [partner, unit] } else { [unit, partner] };
        let high = asm.int(IntOp::ShiftLeft, lead, 10i64);
        let sum = asm.int(IntOp::Add, high, trail);
        let joined = asm.int(IntOp::Add, sum, 0x1_0000i64 - (0xD800 << 10) - 0xDC00);
        asm.goto(done, &[joined, steps[1]]);
        asm.bind(single);
        asm.goto(done, &[unit, steps[0]]);
        asm.bind(done);
        [(); 2].map(|()| asm.parameter(done, Rep::Word32))
    }

    /// Moves past the next character if it is in the set, and else goes to `otherwise`.
    pub(super) fn take_member(&mut self, set: SetIndex, is_backward: bool, otherwise: Label) {
        let it = &mut self.machine;
        let at = if is_backward {
            it.asm.int(IntOp::Add, it.get(Position), -1i64)
        } else {
            it.get(Position)
        };
        it.goto_unless(at, UnsignedLess, it.given.length, otherwise);
        let unit = self.unit_at(at, 0);
        let [character, step] = match self.has_pairs() {
            true => self.whole_character(unit, is_backward),
            false => [unit, self.machine.asm.int32(if is_backward { -1 } else { 1 })],
        };
        let is_member = self.contains(&self.pattern.sets[set as usize].members, character);
        self.machine.goto_if(is_member, false, otherwise);
        self.machine.add(Position, step);
    }

    pub(super) fn satisfies(&mut self, assertion: Assertion) -> Value {
        let is_in = |it: &mut Self, set: &CharSet, distance, outside| {
            let outside = it.machine.asm.bit(outside);
            it.with_unit(distance, outside, |it, unit| it.contains(set, unit))
        };
        let it = &mut self.machine;
        match assertion {
            Assertion::TextStart => it.asm.equal(it.get(Position), 0i64),
            Assertion::TextEnd => it.asm.equal(it.get(Position), it.given.length),
            Assertion::LineStart => is_in(self, &CharSet::of(LINE_TERMINATORS), -1, true),
            Assertion::LineEnd => is_in(self, &CharSet::of(LINE_TERMINATORS), 0, true),
            Assertion::WordBoundary { is_negated, is_folded } => {
                let ascii = (0..0x80).filter(|&it: &u8| it.is_ascii_alphanumeric() || it == b'_');
                let folded = [0x017F, 0x212A].into_iter().filter(|_| is_folded);
                let word = CharSet::of(ascii.map(u32::from).chain(folded));
                let [before, after] = [-1, 0].map(|distance| is_in(self, &word, distance, false));
                let differ = self.machine.asm.int(IntOp::Xor, before, after);
                self.machine.asm.int(IntOp::Xor, differ, i64::from(is_negated))
            }
        }
    }
}
