//! The named properties that a shape lists.

use std::cell::Cell;

use birdstrike_base::layout::Slot;
use rustc_hash::FxHashMap;

use crate::PropertyKey;
use crate::heap::{Collection, Trace, Tracer};

/// What may be done with a property, and how it is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Trace)]
pub struct Attributes(u16);

impl Attributes {
    pub const NONE: Attributes = Attributes(0);
    pub const WRITABLE: Attributes = Attributes(1);
    pub const ENUMERABLE: Attributes = Attributes(2);
    pub const CONFIGURABLE: Attributes = Attributes(4);
    /// As an assignment makes it.
    pub const DEFAULT: Attributes = Attributes(7);
    /// As a builtin method has it: writable and configurable.
    pub const HIDDEN: Attributes = Attributes(5);
    /// The stored value is a storage of getter and setter.
    pub const ACCESSOR: Attributes = Attributes(8);
    /// The text of an engine-made error: reading it is a touch.
    pub const ERROR_TEXT: Attributes = Attributes(16);
    /// The stored value only says where the real one is: in a global's cell, or, for a mapped
    /// argument, in a context slot.
    pub(crate) const INDIRECT: Attributes = Attributes(32);
    /// In a watched object: the property was assigned once since it was made.
    pub(crate) const REASSIGNED: Attributes = Attributes(64);
    /// In a watched object: the watch does not cover the value, so stores are free.
    pub(crate) const VARIABLE: Attributes = Attributes(128);

    pub const fn with(self, other: Attributes) -> Attributes {
        Attributes(self.0 | other.0)
    }

    pub fn without(self, other: Attributes) -> Attributes {
        Attributes(self.0 & !other.0)
    }

    pub fn with_if(self, other: Attributes, condition: bool) -> Attributes {
        if condition { self.with(other) } else { self.without(other) }
    }

    /// Whether any of `other` is set.
    #[inline]
    pub fn has(self, other: Attributes) -> bool {
        self.0 & other.0 != 0
    }

    #[inline]
    pub(crate) fn is_within(self, other: Attributes) -> bool {
        self.0 & !other.0 == 0
    }

    /// Only what programs can see.
    pub(crate) fn visible(self) -> Attributes {
        Attributes(self.0 & Attributes::DEFAULT.with(Attributes::ACCESSOR).0)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub key: PropertyKey,
    pub attributes: Attributes,
    pub slot: Slot,
}

/// Entries in the order in which they were added. A chain of shapes shares one list, of which each
/// sees a prefix.
#[derive(Clone, Default)]
pub(super) struct PropertyList {
    /// `None` where an entry was removed.
    entries: Vec<Option<Entry>>,
    /// Filled once the list is too long to search.
    positions: FxHashMap<PropertyKey, u32>,
    /// The slots of removed entries.
    free_slots: Vec<Slot>,
    removed: usize,
    /// How many entries a collection has seen, whose keys are therefore old.
    traced: Cell<usize>,
}

const MAX_LINEAR_SEARCH: usize = 8;

impl PropertyList {
    pub(super) fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline(always)]
    fn position(&self, key: PropertyKey, prefix: usize) -> Option<usize> {
        if prefix <= MAX_LINEAR_SEARCH {
            self.entries[..prefix]
                .iter()
                .position(|entry| entry.is_some_and(|entry| entry.key == key))
        } else {
            self.positions
                .get(&key)
                .map(|&position| position as usize)
                .filter(|&position| position < prefix)
        }
    }

    #[inline(always)]
    pub(super) fn find(&self, key: PropertyKey, prefix: usize) -> Option<Entry> {
        self.entries[self.position(key, prefix)?]
    }

    #[inline]
    pub(super) fn at(&self, position: usize) -> Option<Entry> {
        self.entries[position]
    }

    pub(super) fn find_mut(&mut self, key: PropertyKey) -> Option<&mut Entry> {
        let position = self.position(key, self.len())?;
        self.entries[position].as_mut()
    }

    pub(super) fn iter(&self, prefix: usize) -> impl DoubleEndedIterator<Item = Entry> {
        self.entries[..prefix].iter().flatten().copied()
    }

    pub(super) fn push(&mut self, entry: Entry) {
        self.entries.push(Some(entry));
        if self.len() > MAX_LINEAR_SEARCH {
            let first_new = if self.len() == MAX_LINEAR_SEARCH + 1 { 0 } else { self.len() - 1 };
            for (position, entry) in self.entries.iter().enumerate().skip(first_new) {
                self.positions.extend(entry.map(|entry| (entry.key, position as u32)));
            }
        }
    }

    pub(super) fn take_free_slot(&mut self) -> Option<Slot> {
        self.free_slots.pop()
    }

    pub(super) fn remove(&mut self, key: PropertyKey) {
        let Some(position) = self.position(key, self.len()) else { return };
        self.free_slots.extend(self.entries[position].take().map(|entry| entry.slot));
        self.positions.remove(&key);
        self.removed += 1;
        if self.removed > self.len() / 2 {
            *self = PropertyList {
                free_slots: std::mem::take(&mut self.free_slots),
                ..self.copy(self.len())
            };
        }
    }

    pub(super) fn trace_keys(&self, tracer: &mut Tracer) {
        let traced = self.traced.replace(self.len());
        let entries =
            &self.entries[if tracer.collection == Collection::Young { traced } else { 0 }..];
        tracer.owns(entries.len() * super::Shapes::ENTRY_FOOTPRINT);
        entries.iter().flatten().for_each(|entry| entry.key.trace(tracer));
    }

    pub(super) fn copy(&self, prefix: usize) -> PropertyList {
        let mut copy = PropertyList::default();
        self.iter(prefix).for_each(|entry| copy.push(entry));
        copy
    }
}
