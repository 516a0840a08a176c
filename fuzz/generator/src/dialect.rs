//! What an engine lacks of the language.
//!
//! A topic, a type and a builtin's signature each say what they need, and a production asks before
//! it builds a newer node. So nothing has to be taken out of a program afterwards.

/// A part of the language that an engine can lack by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Async,
    BigInt,
    Classes,
    Collections,
    Destructuring,
    Eval,
    Generators,
    IteratorHelpers,
    Iterators,
    Proxies,
    RegExp,
    ResizableBuffers,
    Symbols,
    TypedArrays,
    Using,
    With,
}

/// The name, the edition that has all that we use of it, and the part that it builds on.
pub const PARTS: &[(Part, &str, u16, Option<Part>)] = &[
    (Part::Async, "async", 2018, None),
    (Part::BigInt, "bigint", 2020, None),
    (Part::Classes, "classes", 2022, None),
    (Part::Collections, "collections", 2015, Some(Part::Iterators)),
    (Part::Destructuring, "destructuring", 2018, Some(Part::Iterators)),
    (Part::Eval, "eval", 2009, None),
    (Part::Generators, "generators", 2015, Some(Part::Iterators)),
    (Part::IteratorHelpers, "iterator-helpers", 2025, Some(Part::Iterators)),
    (Part::Iterators, "iterators", 2015, None),
    (Part::Proxies, "proxies", 2015, None),
    (Part::RegExp, "regexp", 2009, None),
    (Part::ResizableBuffers, "resizable-buffers", 2024, Some(Part::TypedArrays)),
    (Part::Symbols, "symbols", 2015, None),
    (Part::TypedArrays, "typed-arrays", 2015, None),
    (Part::Using, "using", 2026, Some(Part::Symbols)),
    (Part::With, "with", 2009, None),
];

pub const EDITIONS: std::ops::RangeInclusive<u16> = 2015..=2026;

impl Part {
    pub fn named(name: &str) -> Option<Part> {
        PARTS.iter().find(|row| row.1 == name).map(|row| row.0)
    }
}

/// What an engine lacks. The default lacks nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Dialect {
    /// One bit for each [`Part`].
    missing_parts: u32,
    first_missing_edition: Option<u16>,
    /// One bit for each builtin, by the index of its signature.
    missing_builtins: [u64; 16],
}

impl Dialect {
    pub(crate) fn remove_part(&mut self, part: Part) {
        self.missing_parts |= 1 << part as u32;
    }

    pub(crate) fn remove_edition(&mut self, year: u16) {
        self.first_missing_edition = Some(year.min(self.first_missing_edition.unwrap_or(year)));
    }

    pub(crate) fn remove_builtin(&mut self, index: usize) {
        self.missing_builtins[index / 64] |= 1 << (index % 64);
    }

    pub(crate) fn has_all_syntax(self) -> bool {
        self.missing_parts == 0 && self.first_missing_edition.is_none()
    }

    pub(crate) fn has_builtin(&self, index: usize) -> bool {
        self.missing_builtins[index / 64] >> (index % 64) & 1 == 0
    }

    pub(crate) fn has_edition(self, year: u16) -> bool {
        self.first_missing_edition.is_none_or(|first| year < first)
    }

    pub(crate) fn has(self, part: Part) -> bool {
        let (_, _, edition, basis) = PARTS[part as usize];
        self.missing_parts >> part as u32 & 1 == 0
            && self.has_edition(edition)
            && basis.is_none_or(|basis| self.has(basis))
    }
}
