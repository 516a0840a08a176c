//! What the lower tiers record for the optimizer. Feedback only widens, and is only a hint.

use std::fmt;

use crate::layout::ElementKind;

/// How many shapes or call targets a site tells apart before it is megamorphic.
pub const MAX_POLYMORPHISM: usize = 4;

/// The kinds of value that an operator has met.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct TypeFeedback(pub u16);

impl TypeFeedback {
    pub const NONE: Self = Self(0);
    pub const INT32: Self = Self(1);
    /// A result that is no int32, whatever the operands were.
    pub const DOUBLE_RESULT: Self = Self(2);
    pub const DOUBLE: Self = Self(4);
    pub const NULLISH: Self = Self(8);
    pub const BOOLEAN: Self = Self(64);
    pub const STRING: Self = Self(16);
    pub const OBJECT: Self = Self(32);
    pub const SYMBOL: Self = Self(128);
    /// Alone, it stands for BigInts from 0 to 2^63 - 1. A BigInt that is a result counts too.
    pub const BIGINT: Self = Self(1 << 8);
    pub const INT64: Self = Self::BIGINT.with(Self(1 << 9));
    pub const UINT64: Self = Self::BIGINT.with(Self(1 << 10));
    /// At most 192 bits, which a product of three words has.
    pub const WIDE_BIGINT: Self = Self::INT64.with(Self::UINT64).with(Self(1 << 11));
    pub const ANY_BIGINT: Self = Self::WIDE_BIGINT.with(Self(1 << 12));

    pub const ODDBALL: Self = Self::NULLISH.with(Self::BOOLEAN);
    pub const INT32_OPERANDS: Self = Self::INT32.with(Self::DOUBLE_RESULT);
    pub const NUMBER: Self = Self::INT32_OPERANDS.with(Self::DOUBLE);
    pub const NUMBER_OR_ODDBALL: Self = Self::NUMBER.with(Self::ODDBALL);

    #[inline]
    pub const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline]
    pub fn is_within(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }
}

impl fmt::Display for TypeFeedback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = [
            (Self::NONE, "None"),
            (Self::INT32, "SignedSmall"),
            (Self::INT32_OPERANDS, "SignedSmallInputs"),
            (Self::NUMBER, "Number"),
            (Self::NUMBER_OR_ODDBALL, "NumberOrOddball"),
            (Self::STRING, "String"),
            (Self::OBJECT, "Object"),
            (Self::INT64, "BigInt64"),
            (Self::UINT64, "BigUint64"),
            (Self::ANY_BIGINT, "BigInt"),
        ];
        f.write_str(names.iter().find(|row| self.is_within(row.0)).map_or("Any", |row| row.1))
    }
}

/// A set of element kinds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct KindSet(pub u32);

impl KindSet {
    #[inline]
    pub const fn of(kind: ElementKind) -> Self {
        Self(1 << kind as u32)
    }

    #[inline]
    pub fn with(self, kind: ElementKind) -> Self {
        Self(self.0 | Self::of(kind).0)
    }

    #[inline]
    pub fn contains(self, kind: ElementKind) -> bool {
        self.0 & Self::of(kind).0 != 0
    }

    #[inline]
    pub fn is_within(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }

    #[inline]
    pub fn iter(self) -> impl Iterator<Item = ElementKind> {
        ElementKind::ALL.into_iter().filter(move |&kind| self.contains(kind))
    }
}

impl FromIterator<ElementKind> for KindSet {
    fn from_iter<I: IntoIterator<Item = ElementKind>>(kinds: I) -> Self {
        Self(kinds.into_iter().fold(0, |bits, kind| bits | Self::of(kind).0))
    }
}

impl fmt::Display for KindSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.iter().map(|kind| format!("{kind:?}")).collect::<Vec<_>>().join("|"))
    }
}

/// The element kinds that an `object[key]` has met, and in what ways it left the fast path.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct ElementFeedback(pub u32);

impl ElementFeedback {
    /// A load met a hole or went out of bounds; a store went out of a typed array's bounds.
    pub const ABSENT: Self = Self(1 << 24);
    /// A store made the storage or the length grow, or widened the element kind.
    pub const GROWTH: Self = Self(1 << 25);
    /// An index was boxed as a double.
    pub const DOUBLE_KEY: Self = Self(1 << 26);
    /// A key was no index, the receiver had no elements, or a stored value needed converting.
    pub const GENERIC: Self = Self(1 << 27);
    /// The key was the one symbol that the site has an inline cache for.
    pub const SYMBOL: Self = Self(1 << 28);
    /// The key of a load was an interned name.
    pub const NAME: Self = Self(1 << 29);

    #[inline]
    pub const fn of(kind: ElementKind) -> Self {
        Self(KindSet::of(kind).0)
    }

    #[inline]
    pub const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline]
    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    #[inline]
    pub fn kinds(self) -> KindSet {
        KindSet(self.0 & (Self::ABSENT.0 - 1))
    }
}

impl fmt::Display for ElementFeedback {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.kinds().0 == 0 {
            f.write_str("None")?
        } else {
            self.kinds().fmt(f)?
        }
        let flags = [
            (Self::ABSENT, ", absent"),
            (Self::GROWTH, ", growth"),
            (Self::DOUBLE_KEY, ", double key"),
            (Self::SYMBOL, ", symbol"),
            (Self::NAME, ", name"),
            (Self::GENERIC, ", generic"),
        ];
        flags.iter().filter(|row| self.contains(row.0)).try_for_each(|row| f.write_str(row.1))
    }
}
