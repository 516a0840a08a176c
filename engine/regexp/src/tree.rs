//! A parsed pattern. The parser has applied the flags: a letter whose case is ignored is a set.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::set::CharSet;

pub struct Tree {
    pub root: Node,
    /// The whole match counts as group 0.
    pub group_count: u32,
    pub names: Vec<GroupName>,
    pub name_indices: FxHashMap<String, usize>,
}

/// A name, and the groups that have it. At most one of them takes part in a match.
pub struct GroupName {
    pub text: String,
    pub groups: Vec<u32>,
}

pub enum Node {
    Character(u32),
    Set(CharSet),
    Sequence(Vec<Node>),
    Alternatives(Vec<Node>),
    Assertion(Assertion),
    Group(u32, Box<Node>),
    Look { is_behind: bool, is_negated: bool, body: Box<Node> },
    Repeat(Box<Repeat>),
    Backreference { target: Target, ignores_case: bool },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Assertion {
    TextStart,
    TextEnd,
    LineStart,
    LineEnd,
    /// With the flags `i` and `u`, two more characters fold to letters of words.
    WordBoundary {
        is_negated: bool,
        is_folded: bool,
    },
}

pub enum Target {
    Number(u32),
    Name(String),
}

/// No text is this long, so as a maximum it is no limit.
pub const UNBOUNDED: u32 = u32::MAX;

pub struct Repeat {
    pub body: Node,
    pub min: u32,
    pub max: u32,
    pub is_greedy: bool,
    /// Those inside the body.
    pub groups: Range<u32>,
}

impl Node {
    pub fn may_be_empty(&self) -> bool {
        match self {
            Node::Character(_) | Node::Set(_) => false,
            Node::Sequence(items) => items.iter().all(Node::may_be_empty),
            Node::Alternatives(items) => items.iter().any(Node::may_be_empty),
            Node::Group(_, body) => body.may_be_empty(),
            Node::Repeat(repeat) => repeat.min == 0 || repeat.body.may_be_empty(),
            Node::Assertion(_) | Node::Look { .. } | Node::Backreference { .. } => true,
        }
    }

    /// Whether it surely matches only at the start of the text.
    pub fn is_anchored(&self) -> bool {
        match self {
            Node::Assertion(assertion) => *assertion == Assertion::TextStart,
            Node::Sequence(items) => items.first().is_some_and(Node::is_anchored),
            Node::Alternatives(items) => items.iter().all(Node::is_anchored),
            Node::Group(_, body) => body.is_anchored(),
            _ => false,
        }
    }

    /// The set, if it always matches one character and nothing else.
    pub fn as_set(&self) -> Option<CharSet> {
        match self {
            Node::Character(character) => Some(CharSet::of([*character])),
            Node::Set(set) => Some(set.clone()),
            _ => None,
        }
    }
}
