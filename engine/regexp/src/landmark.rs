//! Passing over text at the speed of a substring search, by a literal that every match has.

use std::ops::RangeInclusive;

use memchr::memmem::Finder;

use crate::text::{Units, find_units};
use crate::tree::Node;

/// More would not make the search rarer, and in UTF-16 it could make it quadratic.
const MAX_LENGTH: usize = 16;

/// The least and the most units that a part of a pattern can take.
#[derive(Clone, Copy, Default)]
struct Width {
    min: usize,
    max: usize,
}

impl Width {
    fn of(node: &Node, is_unicode: bool) -> Width {
        let of = |node| Width::of(node, is_unicode);
        match node {
            Node::Character(..=0xFFFF) => Width { min: 1, max: 1 },
            Node::Character(_) | Node::Set(_) => Width { min: 1, max: 1 + usize::from(is_unicode) },
            Node::Sequence(items) => items.iter().map(of).fold(Width::default(), Width::then),
            Node::Alternatives(items) => (items.iter().map(of))
                .reduce(|a, b| Width { min: a.min.min(b.min), max: a.max.max(b.max) })
                .expect("there are alternatives"),
            Node::Group(_, body) => of(body),
            Node::Repeat(repeat) => {
                let Width { min, max } = of(&repeat.body);
                let [least, most] = [repeat.min, repeat.max].map(|rounds| rounds as usize);
                Width { min: min.saturating_mul(least), max: max.saturating_mul(most) }
            }
            Node::Assertion(_) | Node::Look { .. } => Width::default(),
            Node::Backreference { .. } => Width { min: 0, max: usize::MAX },
        }
    }

    fn then(self, next: Width) -> Width {
        Width { min: self.min.saturating_add(next.min), max: self.max.saturating_add(next.max) }
    }
}

/// The nodes that every match goes through, in order.
fn add_spine<'a>(node: &'a Node, spine: &mut Vec<&'a Node>) {
    match node {
        Node::Sequence(items) => items.iter().for_each(|item| add_spine(item, spine)),
        Node::Group(_, body) => add_spine(body, spine),
        _ => spine.push(node),
    }
}

fn as_byte(node: &Node) -> Option<u8> {
    if let Node::Character(character) = *node { character.try_into().ok() } else { None }
}

/// Text is full of spaces and small letters.
fn rarity(bytes: &[u8]) -> usize {
    bytes.iter().map(|&byte| if byte == b' ' || byte.is_ascii_lowercase() { 1 } else { 2 }).sum()
}

pub struct Landmark {
    finder: Finder<'static>,
    /// Of what a match has before it.
    lead: Width,
}

impl Landmark {
    /// The rarest of the literals that tell closely where a match starts, or else of all.
    pub fn of(root: &Node, is_unicode: bool) -> Option<Landmark> {
        let (mut spine, mut literals, mut lead) = (Vec::new(), Vec::new(), Width::default());
        add_spine(root, &mut spine);
        for part in spine.chunk_by(|left, right| as_byte(left).and(as_byte(right)).is_some()) {
            let bytes = Vec::from_iter(part.iter().filter_map(|it| as_byte(it)).take(MAX_LENGTH));
            literals.extend((rarity(&bytes) > 1).then_some((bytes, lead)));
            lead = part.iter().map(|it| Width::of(it, is_unicode)).fold(lead, Width::then);
        }
        let is_close = |lead: &Width| lead.max - lead.min <= MAX_LENGTH;
        let (bytes, lead) =
            literals.into_iter().max_by_key(|it| (is_close(&it.1), rarity(&it.0)))?;
        Some(Landmark { finder: Finder::new(&bytes).into_owned(), lead })
    }

    pub fn literal(&self) -> &[u8] {
        self.finder.needle()
    }

    /// How many units a match can have before the literal.
    pub fn lead(&self) -> RangeInclusive<usize> {
        self.lead.min..=self.lead.max
    }

    pub fn fixes_start(&self) -> bool {
        self.lead.min == self.lead.max
    }

    /// The starts from `start` on that have the next literal in their reach. No earlier one can match.
    #[inline]
    pub fn next_window(&self, text: Units<'_>, start: usize) -> Option<[usize; 2]> {
        let (bytes, mut from) = (self.finder.needle(), start.saturating_add(self.lead.min));
        let found = match text {
            Units::Latin1(units) => from + self.finder.find(units.get(from..)?)?,
            Units::Utf16(units) => loop {
                let last = bytes.len() - 1;
                from +=
                    find_units(units.get(from..)?, [bytes[0], bytes[last]].map(u16::from), last)?;
                if units
                    .get(from..from + bytes.len())?
                    .iter()
                    .zip(bytes)
                    .all(|(&a, &b)| a == b.into())
                {
                    break from;
                }
                from += 1;
            },
        };
        Some([found.saturating_sub(self.lead.max).max(start), found - self.lead.min])
    }
}
