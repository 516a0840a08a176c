//! Interned strings, which are equal only if they are the same cell.

use birdstrike_base::layout::flags::STRING_INTERNED;
use hashbrown::HashTable;

use super::{JsString, Units};
use crate::Vm;
use crate::heap::{Collection, Heap};

/// Holds its strings weakly.
pub(crate) struct Atoms {
    table: HashTable<JsString>,
    /// Those that were added since the last collection.
    new: Vec<JsString>,
}

/// The table takes its bucket from the low bits of a hash, and its tag from the high ones.
fn spread(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9E37_79B9_7F4A_7C15).rotate_left(32)
}

impl Atoms {
    pub(crate) fn new() -> Atoms {
        Atoms { table: HashTable::with_capacity(256), new: Vec::with_capacity(256) }
    }

    fn intern(&mut self, hash: u32, units: Units<'_>, make: impl FnOnce() -> JsString) -> JsString {
        let is_same = |atom: &JsString| atom.hash() == hash && atom.flat_units() == units;
        let entry = self.table.entry(spread(hash), is_same, |atom| spread(atom.hash()));
        let add = || {
            let atom = make();
            atom.cell().set_flag(STRING_INTERNED);
            self.new.push(atom);
            atom
        };
        *entry.or_insert_with(add).get()
    }

    pub(crate) fn intern_units(&mut self, heap: &mut Heap, units: Units<'_>) -> JsString {
        self.intern(units.hash(), units, || JsString::new(heap, units))
    }

    pub(crate) fn drop_unmarked(&mut self, collection: Collection) {
        if collection == Collection::Full {
            self.new.clear();
            return self.table.retain(|atom| atom.cell().is_marked());
        }
        for dead in self.new.drain(..).filter(|atom| !atom.cell().is_marked()) {
            let entry = self.table.find_entry(spread(dead.hash()), |&atom| atom == dead);
            entry.expect("the table has each atom").remove();
        }
    }
}

impl Vm {
    #[inline]
    pub fn intern(&mut self, string: JsString) -> JsString {
        if string.is_interned() {
            return string;
        }
        let units = string.units(self);
        self.atoms.intern(string.hash(), units, || string)
    }

    pub fn intern_units(&mut self, units: Units<'_>) -> JsString {
        self.atoms.intern_units(&mut self.heap, units)
    }

    pub fn intern_text(&mut self, text: &str) -> JsString {
        if text.is_ascii() {
            return self.intern_units(Units::Latin1(text.as_bytes()));
        }
        let string = self.string(text);
        self.intern(string)
    }
}
