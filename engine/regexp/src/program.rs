//! A compiled pattern.

use crate::Flags;
use crate::filter::Filter;
use crate::landmark::Landmark;
use crate::prefix::Prefix;
use crate::set::CharSet;
use crate::tree::{Assertion, GroupName};

/// The index of an instruction.
pub type Address = u32;
/// Group n has its start and its end in registers 2n and 2n + 1. Loops and looks use later ones.
pub type Register = u32;
pub type FilterIndex = u32;
pub type SetIndex = u32;

/// A way to go on, which is worth trying only if the filter admits the next unit.
#[derive(Clone, Copy, Default)]
pub struct Branch {
    pub target: Address,
    pub filter: FilterIndex,
}

/// A loop over the characters of one set.
#[derive(Clone, Copy)]
pub struct Run {
    pub set: SetIndex,
    pub min: u32,
    pub max: u32,
    /// For what comes after the loop.
    pub follow: FilterIndex,
}

/// Unless it says otherwise, an instruction reads forwards, and backtracks if it does not match.
#[derive(Clone, Copy)]
pub enum Instruction {
    Unit(u16),
    /// A part of [`Program::literals`].
    Units {
        start: u32,
        end: u32,
    },
    Member {
        set: SetIndex,
        is_backward: bool,
    },
    /// Takes all that it can. If what follows could start inside that, it `gives_back`.
    GreedyRun {
        run: Run,
        gives_back: bool,
    },
    /// Takes as little as it can, from nothing up to no limit.
    LazyRun {
        set: SetIndex,
        follow: FilterIndex,
    },
    Assert(Assertion),
    /// Takes the first branch, and the second on backtracking.
    Fork([Branch; 2]),
    Jump(Address),
    SavePosition(Register),
    /// Unsets the registers of the groups in a loop's body.
    Unset {
        first: Register,
        end: Register,
    },
    ResetCounter(Register),
    /// Skips the next instruction below `min` rounds, and leaves the loop at `max`.
    TestCounter {
        counter: Register,
        min: u32,
        max: u32,
        exit: Address,
    },
    /// Counts a round, and jumps.
    Count {
        counter: Register,
        head: Address,
    },
    /// Refuses a round that began here, unless the counter says that it is needed.
    RequireProgress {
        start: Register,
        counted: Option<(Register, u32)>,
    },
    /// Keeps the position and the height of the stack in two registers. A negated look goes on at
    /// `on_failure` if its body does not match.
    BeginLook {
        saved: Register,
        on_failure: Option<Address>,
    },
    EndLook {
        saved: Register,
        is_negated: bool,
    },
    /// Passes if the group is unset.
    Backreference {
        group: u32,
        ignores_case: bool,
        is_backward: bool,
    },
    Accept,
}

pub struct Set {
    pub filter: Filter,
    pub members: CharSet,
}

impl Set {
    #[inline(always)]
    pub fn contains(&self, character: u32) -> bool {
        self.filter.admits(character)
            && (character <= 0xFF || self.members.range_of(character).is_some())
    }
}

/// Where a match can start.
pub enum Start {
    Anchored,
    Byte(u8),
    Prefix(Box<Prefix>),
    Admitted(Filter),
    /// At the start of the text, or where the filter admits.
    ZeroOrAdmitted(Filter),
}

pub struct Program {
    pub(crate) flags: Flags,
    pub instructions: Vec<Instruction>,
    pub literals: Vec<u16>,
    pub sets: Vec<Set>,
    pub filters: Vec<Filter>,
    pub register_count: u32,
    pub(crate) group_count: u32,
    pub(crate) names: Vec<GroupName>,
    pub(crate) start: Start,
    /// For the first unit of a match.
    pub(crate) first: Filter,
    pub(crate) landmark: Option<Box<Landmark>>,
    /// The pattern begins with an unbounded run over this set. If it fails at one place, it has
    /// tried all that it would try from later places in the same run.
    pub(crate) leading_run: Option<SetIndex>,
}

impl Program {
    #[inline]
    pub fn flags(&self) -> Flags {
        self.flags
    }

    /// The whole match counts as group 0.
    #[inline]
    pub fn group_count(&self) -> usize {
        self.group_count as usize
    }

    /// In the order in which they first occur.
    #[inline]
    pub fn names(&self) -> &[GroupName] {
        &self.names
    }

    /// About how many bytes it takes.
    pub fn footprint(&self) -> usize {
        let ranges: usize = self.sets.iter().map(|set| set.members.ranges().len()).sum();
        size_of::<Program>()
            + size_of::<(Prefix, Landmark)>()
            + size_of_val(&*self.instructions)
            + size_of_val(&*self.literals)
            + size_of_val(&*self.sets)
            + size_of_val(&*self.filters)
            + ranges * size_of::<(u32, u32)>()
    }
}
