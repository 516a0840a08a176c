//! What the next code unit must be for the rest of a pattern to have any chance.
//!
//! Filters let the matcher pass over most starting places, alternatives and ways to shorten a loop
//! without trying them. A filter may admit too much, and never too little.

use std::ops::BitOr;

use crate::set::CharSet;
use crate::text::{LINE_TERMINATORS, Unit};
use crate::tree::{Assertion, Node};

const WIDE: u32 = Filter::WIDE;
const END: u32 = Filter::END;

/// A bit for each unit of Latin-1, and two more.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Filter([u64; 5]);

impl BitOr for Filter {
    type Output = Filter;

    fn bitor(self, other: Filter) -> Filter {
        Filter(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl Filter {
    /// The bit for all units beyond Latin-1.
    pub const WIDE: u32 = 256;
    /// The bit for the end of the text.
    pub const END: u32 = 257;

    pub const NOTHING: Filter = Filter([0; 5]);
    pub const ANYTHING: Filter = Filter([u64::MAX; 5]);

    pub(crate) fn of_bits(bits: impl IntoIterator<Item = u32>) -> Filter {
        let mut filter = Filter::NOTHING;
        bits.into_iter().for_each(|bit| filter.0[bit as usize / 64] |= 1 << (bit % 64));
        filter
    }

    /// Exact for Latin-1.
    pub fn of_set(set: &CharSet) -> Filter {
        let clamped = |range: std::ops::RangeInclusive<u32>| {
            WIDE.min(*range.start())..=WIDE.min(*range.end())
        };
        Filter::of_bits(set.ranges().flat_map(clamped))
    }

    /// For `node`, and then whatever has this filter.
    pub(crate) fn preceded_by(self, node: &Node) -> Filter {
        let (own, is_transparent) = Filter::of_node(node, false);
        if is_transparent { own | self } else { own }
    }

    /// For a whole pattern, at any place but the start of the text.
    pub(crate) fn past_start(root: &Node) -> Filter {
        let (own, is_transparent) = Filter::of_node(root, true);
        if is_transparent { Filter::ANYTHING } else { own }
    }

    /// What the node admits itself, and whether it may leave the decision to what follows.
    fn of_node(node: &Node, is_past_start: bool) -> (Filter, bool) {
        let of = |node| Filter::of_node(node, is_past_start);
        match node {
            Node::Character(character) => (Filter::of_bits([WIDE.min(*character)]), false),
            Node::Set(set) => (Filter::of_set(set), false),
            Node::Sequence(items) => {
                let mut filter = Filter::NOTHING;
                let is_transparent = items.iter().map(of).all(|(own, is_transparent)| {
                    filter = filter | own;
                    is_transparent
                });
                (filter, is_transparent)
            }
            Node::Alternatives(items) => (items.iter().map(of))
                .fold((Filter::NOTHING, false), |all, one| (all.0 | one.0, all.1 || one.1)),
            Node::Assertion(Assertion::TextStart) if is_past_start => (Filter::NOTHING, false),
            Node::Assertion(Assertion::TextEnd) => (Filter::of_bits([END]), false),
            Node::Assertion(Assertion::LineEnd) => {
                (Filter::of_bits([END]) | Filter::of_set(&CharSet::of(LINE_TERMINATORS)), false)
            }
            Node::Assertion(_) | Node::Look { .. } => (Filter::NOTHING, true),
            Node::Group(_, body) => of(body),
            Node::Repeat(repeat) => {
                let (own, is_transparent) = of(&repeat.body);
                (own, is_transparent || repeat.min == 0)
            }
            Node::Backreference { .. } => (Filter::ANYTHING, true),
        }
    }

    pub fn overlaps(self, other: Filter) -> bool {
        self.0.iter().zip(other.0).any(|(own, other)| own & other != 0)
    }

    /// The unit of Latin-1, if the filter admits nothing else.
    pub fn only_byte(self) -> Option<u8> {
        let word = self.0.iter().position(|&word| word != 0)?;
        let bit = word as u32 * 64 + self.0[word].trailing_zeros();
        u8::try_from(bit).ok().filter(|_| self == Filter::of_bits([bit]))
    }

    #[inline(always)]
    pub fn admits(&self, character: u32) -> bool {
        self.has(character.min(WIDE))
    }

    #[inline(always)]
    pub fn admits_at<U: Unit>(&self, units: &[U], position: usize) -> bool {
        self.has(units.get(position).map_or(END, |&unit| WIDE.min(unit.into())))
    }

    #[inline(always)]
    pub fn has(&self, bit: u32) -> bool {
        self.0[bit as usize / 64] >> (bit % 64) & 1 != 0
    }
}
