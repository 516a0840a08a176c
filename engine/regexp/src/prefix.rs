//! Finding the places at which a match could start, by its first few units at once.

use crate::filter::Filter;
use crate::text::Unit;
use crate::tree::Node;

const MAX_LENGTH: usize = u8::BITS as usize;

/// The filters of the units that every match of a node begins with.
struct Beginning {
    filters: Vec<Filter>,
    /// Whether every match has just so many units.
    is_whole: bool,
}

impl Beginning {
    fn of(node: &Node, is_unicode: bool) -> Beginning {
        let of = |node| Beginning::of(node, is_unicode);
        match node {
            Node::Character(_) | Node::Set(_) => {
                let set = node.as_set().expect("the node is one character");
                let has_pairs = is_unicode && set.ranges().any(|range| *range.end() > 0xFFFF);
                Beginning { filters: vec![Filter::of_set(&set)], is_whole: !has_pairs }
            }
            Node::Sequence(items) => Beginning::chain(items.iter().map(of)),
            Node::Alternatives(items) => {
                items.iter().map(of).reduce(Beginning::or).expect("there are alternatives")
            }
            Node::Group(_, body) => of(body),
            Node::Repeat(repeat) if repeat.min > 0 => {
                let rounds = (repeat.min as usize).min(MAX_LENGTH);
                let Beginning { filters, is_whole } = of(&repeat.body);
                let mut filters = filters.repeat(if is_whole { rounds } else { 1 });
                let is_whole =
                    is_whole && repeat.max as usize == rounds && filters.len() <= MAX_LENGTH;
                filters.truncate(MAX_LENGTH);
                Beginning { filters, is_whole }
            }
            Node::Assertion(_) | Node::Look { .. } => {
                Beginning { filters: Vec::new(), is_whole: true }
            }
            Node::Repeat(_) | Node::Backreference { .. } => {
                Beginning { filters: Vec::new(), is_whole: false }
            }
        }
    }

    fn chain(parts: impl Iterator<Item = Beginning>) -> Beginning {
        let mut filters = Vec::new();
        for part in parts {
            filters.extend(part.filters);
            if !part.is_whole || filters.len() > MAX_LENGTH {
                filters.truncate(MAX_LENGTH);
                return Beginning { filters, is_whole: false };
            }
        }
        Beginning { filters, is_whole: true }
    }

    fn or(self, other: Beginning) -> Beginning {
        Beginning {
            is_whole: self.is_whole && other.is_whole && self.filters.len() == other.filters.len(),
            filters: self.filters.into_iter().zip(other.filters).map(|(a, b)| a | b).collect(),
        }
    }
}

/// The table of the shift-or search.
pub struct Prefix {
    /// For each unit of Latin-1, and then for all others: bit n says that it cannot be at offset n.
    refusals: [u8; 257],
    length: usize,
}

impl Prefix {
    /// `None` unless at least two units are known.
    pub fn of(root: &Node, is_unicode: bool) -> Option<Prefix> {
        let filters = Some(Beginning::of(root, is_unicode).filters).filter(|all| all.len() > 1)?;
        let refusals = std::array::from_fn(|unit| {
            filters
                .iter()
                .rfold(0, |bits, filter| bits << 1 | u8::from(!filter.admits(unit as u32)))
        });
        Some(Prefix { refusals, length: filters.len() })
    }

    /// For each offset.
    pub fn filters(&self) -> impl Iterator<Item = Filter> {
        (0..self.length).map(|offset| {
            let is_admitted = |&unit: &u32| self.refusals[unit as usize] >> offset & 1 == 0;
            Filter::of_bits((0..=Filter::WIDE).filter(is_admitted))
        })
    }

    #[inline]
    pub fn find<U: Unit>(&self, units: &[U]) -> Option<usize> {
        let (mut refused, last) = (usize::MAX, 1 << (self.length - 1));
        let end = units.iter().position(|&unit| {
            refused = refused << 1 | usize::from(self.refusals[unit.into().min(256) as usize]);
            refused & last == 0
        });
        Some(end? + 1 - self.length)
    }
}
