//! A row of the operator table: all that passes need to know of an operator that is not theirs.

use super::FieldKind;

/// How a value is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rep {
    /// The operator gives no value.
    None,
    Bit,
    Word32,
    Word64,
    Float64,
    Tagged,
}

impl Rep {
    /// Whether a value of this representation can be used as one of the other with no code.
    #[inline]
    pub fn passes_as(self, other: Rep) -> bool {
        self == other
            || matches!((self, other), (Rep::Tagged, Rep::Word64) | (Rep::Word64, Rep::Tagged))
    }
}

/// A set of parts of memory that do not overlap.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Regions(u16);

const _: () = assert!(Regions::of_field(FieldKind::GlobalValue).0 < Regions::BUFFER_BOUNDS.0);

impl Regions {
    pub const NONE: Regions = Regions(0);
    /// The length and the data pointer of typed arrays.
    pub const BUFFER_BOUNDS: Regions = Regions(1 << 10);
    pub const TAGGED_ELEMENTS: Regions = Regions(1 << 11);
    pub const DOUBLE_ELEMENTS: Regions = Regions(1 << 12);
    pub const TYPED_ELEMENTS: Regions = Regions(1 << 13);
    /// The engine's counters, flags and tables, and the inside of strings.
    pub const ENGINE: Regions = Regions(1 << 14);
    pub const ALL: Regions = Regions(u16::MAX);

    /// The region of a kind of field that can change.
    pub const fn of_field(kind: FieldKind) -> Regions {
        Regions(1 << kind as u8)
    }

    pub const fn with(self, other: Regions) -> Regions {
        Regions(self.0 | other.0)
    }

    pub fn interferes(self, other: Regions) -> bool {
        self.0 & other.0 != 0
    }
}

/// How an operator uses its frame state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateUse {
    None,
    /// It may deoptimize instead of doing its work.
    Eager,
    /// It may throw or break an assumption, and so deoptimize after its work.
    Lazy,
    /// It is a frame state itself, and may have an outer one.
    Outer,
}

/// How many effect or control inputs an operator has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arity {
    None,
    One,
    Many,
}

#[derive(Clone, Copy, Debug)]
pub struct Row {
    fixed: [Rep; 5],
    pub fixed_count: usize,
    /// The representation of any further value inputs, if there may be some.
    pub rest: Option<Rep>,
    pub output: Rep,
    pub has_context: bool,
    pub state: StateUse,
    pub effects: Arity,
    pub controls: Arity,
    pub reads: Regions,
    pub writes: Regions,
    pub is_commutative: bool,
    pub is_associative: bool,
    /// With the same inputs, running it again changes nothing and gives the same value.
    pub is_idempotent: bool,
    /// It may give zero to say that the run is over.
    pub may_terminate: bool,
    /// A loop with such an operator must let the collector run. An allocation changes no other object.
    pub allocates: bool,
}

impl Row {
    /// A pure operator.
    #[inline(always)]
    pub(super) fn new(inputs: &[Rep], output: Rep) -> Row {
        Row {
            fixed: std::array::from_fn(|index| inputs.get(index).copied().unwrap_or(Rep::None)),
            fixed_count: inputs.len(),
            rest: None,
            output,
            has_context: false,
            state: StateUse::None,
            effects: Arity::None,
            controls: Arity::None,
            reads: Regions::NONE,
            writes: Regions::NONE,
            is_commutative: false,
            is_associative: false,
            is_idempotent: true,
            may_terminate: false,
            allocates: false,
        }
    }

    #[inline(always)]
    pub(super) fn variadic(self, rest: Rep) -> Row {
        Row { rest: Some(rest), ..self }
    }

    #[inline(always)]
    pub(super) fn with_context(self) -> Row {
        Row { has_context: true, ..self }
    }

    #[inline(always)]
    pub(super) fn with_outer_state(self) -> Row {
        Row { state: StateUse::Outer, is_idempotent: false, ..self }
    }

    #[inline(always)]
    pub(super) fn commutative(self, is_commutative: bool) -> Row {
        Row { is_commutative, ..self }
    }

    #[inline(always)]
    pub(super) fn associative(self, is_associative: bool) -> Row {
        Row { is_associative, ..self }
    }

    #[inline(always)]
    pub(super) fn with_arity(self, effects: Arity, controls: Arity) -> Row {
        Row { effects, controls, is_idempotent: false, ..self }
    }

    /// Only valid where its control input holds.
    #[inline(always)]
    pub(super) fn pinned(self) -> Row {
        Row { controls: Arity::One, ..self }
    }

    /// On the effect chain, so that it stays behind the checks before it.
    #[inline(always)]
    pub(super) fn ordered(self) -> Row {
        Row { effects: Arity::One, ..self.pinned() }
    }

    #[inline(always)]
    pub(super) fn reading(self, reads: Regions) -> Row {
        Row { reads, is_idempotent: self.is_idempotent && reads == Regions::NONE, ..self.ordered() }
    }

    #[inline(always)]
    pub(super) fn writing(self, writes: Regions) -> Row {
        // Even a store that initializes an immutable field has to happen.
        Row { writes: writes.with(Regions::ENGINE), is_idempotent: false, ..self.ordered() }
    }

    #[inline(always)]
    pub(super) fn allocating(self) -> Row {
        Row { allocates: true, is_idempotent: false, ..self.ordered() }
    }

    /// Makes a cell that has no identity, and so stays pure.
    #[inline(always)]
    pub(super) fn boxing(self) -> Row {
        Row { allocates: true, ..self }
    }

    /// Reads the units of strings. The first to read those of a rope allocates room for them.
    #[inline(always)]
    pub(super) fn flattening(self) -> Row {
        Row { allocates: true, ..self.ordered() }
    }

    #[inline(always)]
    pub(super) fn checking(self) -> Row {
        Row { state: StateUse::Eager, ..self.ordered() }
    }

    #[inline(always)]
    pub(super) fn terminating(self) -> Row {
        Row { may_terminate: true, ..self.writing(self.writes) }
    }

    /// Runs any program code.
    #[inline(always)]
    pub(super) fn calling(self) -> Row {
        Row {
            state: StateUse::Lazy,
            ..self.reading(Regions::ALL).writing(Regions::ALL).allocating()
        }
    }

    #[inline(always)]
    pub fn input(&self, index: usize) -> Rep {
        if index < self.fixed_count { self.fixed[index] } else { self.rest.unwrap_or(Rep::None) }
    }

    /// It may float, and two nodes with the same inputs are the same value.
    #[inline(always)]
    pub fn is_pure(&self) -> bool {
        self.is_idempotent && self.controls == Arity::None
    }

    /// A node may be replaced by an equal one that dominates it.
    #[inline(always)]
    pub fn is_foldable(&self) -> bool {
        self.is_idempotent
    }

    /// A node may be dropped if nothing uses its value.
    #[inline(always)]
    pub fn is_eliminatable(&self) -> bool {
        self.output != Rep::None && self.writes == Regions::NONE && self.state == StateUse::None
    }
}
