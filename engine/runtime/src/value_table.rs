//! The entries of a `Map` or a `Set`: a hash table that keeps the order of insertion, and that may
//! change while it is iterated.

use std::hash::BuildHasher;

use birdstrike_base::touch::TouchKind;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::heap::{PointerFree, RefField, Trace};
use crate::{JsResult, Value, Vm};

/// About how many bytes an entry takes, with its share of the spare room.
const ENTRY_FOOTPRINT: usize = 48;

const MAX_ENTRIES: usize = 1 << 25;

/// Keys are compared as by the standard's SameValueZero.
#[derive(Default, Trace)]
#[trace(owns = self.size() * ENTRY_FOOTPRINT)]
pub struct ValueTable(RefField<Entries>);

#[derive(Clone, Default, Trace)]
struct Entries {
    list: Vec<Entry>,
    /// The positions in `list` of those that are not removed.
    positions: HashTable<u32>,
    /// All before this position are removed.
    first: usize,
    last_serial: u64,
}

#[derive(Clone, Copy, Trace)]
struct Entry {
    /// The hole once the entry is removed.
    key: Value,
    value: Value,
    hash: u64,
    /// Grows with each insertion, so that a cursor finds its place after the list is compacted.
    serial: u64,
}

/// How far an iteration has come.
#[derive(Clone, Copy, Default, Trace, PointerFree)]
pub struct Cursor {
    /// That of the last entry that was visited.
    serial: u64,
    /// Where that entry was.
    position: usize,
}

/// The key in the form in which it is stored, and its hash. A hash may come from an address,
/// since the order of the entries does not depend on it.
#[inline]
fn canonical(vm: &mut Vm, key: Value) -> (Value, u64) {
    let key = key.canonical_key();
    let word = match (key.as_string(), key.as_bigint()) {
        (Some(string), _) => {
            string.units(vm);
            string.hash().into()
        }
        (_, Some(integer)) => FxBuildHasher.hash_one(&*integer),
        _ => key.bits(),
    };
    (key, FxBuildHasher.hash_one(word ^ word >> 32))
}

impl Value {
    /// The standard's CanonicalizeKeyedCollectionKey, which also boxes each number in one way.
    #[inline]
    pub fn canonical_key(self) -> Value {
        self.as_number().map_or(self, |number| Value::number(number + 0.0))
    }
}

impl Entry {
    #[inline]
    fn has_key(&self, vm: &mut Vm, key: Value, hash: u64) -> bool {
        self.key == key || (self.hash == hash && vm.strictly_equal(self.key, key))
    }
}

impl Entries {
    #[inline]
    fn find(&self, vm: &mut Vm, key: Value, hash: u64) -> Option<usize> {
        self.positions
            .find(hash, |&at| self.list[at as usize].has_key(vm, key, hash))
            .map(|&at| at as usize)
    }

    fn index(&mut self, position: usize) {
        let list = &self.list;
        self.positions
            .insert_unique(list[position].hash, position as u32, |&at| list[at as usize].hash);
    }

    fn compact(&mut self) {
        self.list.retain(|entry| !entry.key.is_hole());
        self.list.shrink_to(2 * self.list.len());
        (self.first, self.positions) = (0, HashTable::with_capacity(self.list.len()));
        (0..self.list.len()).for_each(|position| self.index(position));
    }
}

impl ValueTable {
    pub fn size(&self) -> usize {
        self.0.borrow().positions.len()
    }

    #[inline]
    pub fn get(&self, vm: &mut Vm, key: Value) -> Option<Value> {
        let (entries, (key, hash)) = (self.0.borrow(), canonical(vm, key));
        entries.find(vm, key, hash).map(|position| entries.list[position].value)
    }

    pub fn has(&self, vm: &mut Vm, key: Value) -> bool {
        self.get(vm, key).is_some()
    }

    /// A key that is there keeps its place. Throws a RangeError if the table is full.
    pub fn insert(&self, vm: &mut Vm, key: Value, value: Value) -> JsResult<()> {
        let (entries, (key, hash)) = (&mut *self.0.borrow_mut(), canonical(vm, key));
        if let Some(position) = entries.find(vm, key, hash) {
            entries.list[position].value = value;
            return Ok(());
        }
        if entries.positions.len() == MAX_ENTRIES {
            vm.touch(TouchKind::SizeLimit);
            return Err(vm.range_error("Too many entries"));
        }
        vm.heap.account(ENTRY_FOOTPRINT);
        entries.last_serial += 1;
        entries.list.push(Entry { key, value, hash, serial: entries.last_serial });
        entries.index(entries.list.len() - 1);
        Ok(())
    }

    /// Tells whether the key was there.
    pub fn remove(&self, vm: &mut Vm, key: Value) -> bool {
        const MIN_COMPACTED: usize = 16;
        let (entries, (key, hash)) = (&mut *self.0.borrow_mut(), canonical(vm, key));
        let Entries { list, positions, first, .. } = entries;
        let Ok(found) = positions.find_entry(hash, |&at| list[at as usize].has_key(vm, key, hash))
        else {
            return false;
        };
        let entry = &mut list[found.remove().0 as usize];
        (entry.key, entry.value) = (Value::HOLE, Value::HOLE);
        *first += list[*first..].iter().take_while(|entry| entry.key.is_hole()).count();
        if list.len() >= MIN_COMPACTED.max(2 * positions.len()) {
            entries.compact();
        }
        true
    }

    pub fn clear(&self) {
        let mut entries = self.0.borrow_mut();
        *entries = Entries { last_serial: entries.last_serial, ..Entries::default() };
    }

    /// A table with the same entries.
    pub fn copy(&self, vm: &mut Vm) -> ValueTable {
        vm.heap.account(self.size() * ENTRY_FOOTPRINT);
        ValueTable(RefField::new(self.0.borrow().clone()))
    }

    /// The key and the value of the first entry that the cursor has not passed.
    #[inline]
    pub fn next(&self, cursor: &mut Cursor) -> Option<(Value, Value)> {
        let Entries { list, first, .. } = &*self.0.borrow();
        let start = match list.get(cursor.position) {
            Some(last) if last.serial == cursor.serial => cursor.position + 1,
            _ => list.partition_point(|entry| entry.serial <= cursor.serial),
        };
        let position = (start.max(*first)..list.len()).find(|&at| !list[at].key.is_hole())?;
        let Entry { key, value, serial, .. } = list[position];
        *cursor = Cursor { serial, position };
        Some((key, value))
    }

    /// Also visits the entries that are added on the way.
    pub fn iter(&self) -> impl Iterator<Item = (Value, Value)> {
        self.iter_from(Cursor::default())
    }

    pub fn iter_from(&self, mut cursor: Cursor) -> impl Iterator<Item = (Value, Value)> {
        std::iter::from_fn(move || self.next(&mut cursor))
    }
}
