//! Sets of characters. A character is a code point, or without the flags `u` and `v` a code unit.

use std::collections::BTreeSet;
use std::ops::{Range, RangeInclusive};

pub const MAX_CHARACTER: u32 = char::MAX as u32;

/// The first and the last character of each range, in order. No two ranges touch.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct CharSet(Vec<(u32, u32)>);

impl FromIterator<RangeInclusive<u32>> for CharSet {
    fn from_iter<I: IntoIterator<Item = RangeInclusive<u32>>>(ranges: I) -> CharSet {
        let mut ranges: Vec<_> = ranges.into_iter().map(RangeInclusive::into_inner).collect();
        ranges.sort();
        ranges.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1 + 1;
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
        CharSet(ranges)
    }
}

impl CharSet {
    pub fn of(characters: impl IntoIterator<Item = u32>) -> CharSet {
        characters.into_iter().map(|character| character..=character).collect()
    }

    pub fn ranges(&self) -> impl ExactSizeIterator<Item = RangeInclusive<u32>> {
        self.0.iter().map(|&(first, last)| first..=last)
    }

    pub fn only_member(&self) -> Option<u32> {
        match *self.0 {
            [(first, last)] if first == last => Some(first),
            _ => None,
        }
    }

    #[inline]
    pub fn range_of(&self, character: u32) -> Option<Range<u32>> {
        let index = self.0.partition_point(|&(_, last)| last < character);
        self.0
            .get(index)
            .map(|&(first, last)| first..last + 1)
            .filter(|range| range.start <= character)
    }

    pub fn union(&self, other: &CharSet) -> CharSet {
        self.ranges().chain(other.ranges()).collect()
    }

    pub fn complement(&self) -> CharSet {
        let starts = std::iter::once(0).chain(self.0.iter().map(|&(_, last)| last + 1));
        let ends = self.0.iter().map(|&(first, _)| first).chain([MAX_CHARACTER + 1]);
        let gaps = starts.zip(ends).filter(|(start, end)| start < end);
        CharSet(gaps.map(|(start, end)| (start, end - 1)).collect())
    }

    pub fn without(&self, other: &CharSet) -> CharSet {
        self.complement().union(other).complement()
    }
}

/// What a class stands for. Only with the flag `v` can it have strings.
#[derive(Default)]
pub struct Class {
    pub characters: CharSet,
    /// None of them has exactly one character.
    pub strings: BTreeSet<Vec<u32>>,
    /// The standard's MayContainStrings, which is decided by the syntax alone.
    pub may_have_strings: bool,
}

impl From<CharSet> for Class {
    fn from(characters: CharSet) -> Class {
        Class { characters, ..Class::default() }
    }
}

impl Class {
    pub fn of_strings(strings: impl IntoIterator<Item = Vec<u32>>) -> Class {
        let (single, strings): (BTreeSet<_>, _) =
            strings.into_iter().partition(|string| string.len() == 1);
        let characters = CharSet::of(single.into_iter().flatten());
        Class { characters, may_have_strings: !strings.is_empty(), strings }
    }

    pub fn union(parts: Vec<Class>) -> Class {
        Class {
            characters: parts.iter().flat_map(|part| part.characters.ranges()).collect(),
            may_have_strings: parts.iter().any(|part| part.may_have_strings),
            strings: parts.into_iter().flat_map(|part| part.strings).collect(),
        }
    }

    pub fn intersection(mut self, other: Class) -> Class {
        self.strings.retain(|string| other.strings.contains(string));
        Class {
            characters: self.characters.without(&other.characters.complement()),
            strings: self.strings,
            may_have_strings: self.may_have_strings && other.may_have_strings,
        }
    }

    pub fn without(mut self, other: Class) -> Class {
        self.strings.retain(|string| !other.strings.contains(string));
        Class { characters: self.characters.without(&other.characters), ..self }
    }

    /// How many ranges and characters it stores.
    pub fn size(&self) -> usize {
        self.characters.0.len() + self.strings.iter().map(Vec::len).sum::<usize>()
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn operations_on_ranges_are_those_on_members(a in vec(0..24u32, 0..16), b in vec(0..24u32, 0..16)) {
            let (left, right) = (CharSet::of(a.clone()), CharSet::of(b.clone()));
            let has = |set: &CharSet, it| set.ranges().any(|range| range.contains(&it));
            for it in (0..26).chain([MAX_CHARACTER]) {
                let (in_a, in_b) = (a.contains(&it), b.contains(&it));
                prop_assert_eq!(has(&left.union(&right), it), in_a || in_b);
                prop_assert_eq!(has(&left.without(&right), it), in_a && !in_b);
                prop_assert_eq!(has(&left.complement(), it), !in_a);
            }
        }
    }
}
