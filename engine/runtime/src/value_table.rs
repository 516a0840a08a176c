//! The entries of a `Map` or a `Set`: a hash table that keeps the order of insertion, and that may
//! change while it is iterated.
//!
//! The entries lie in a storage of the heap, in their order, so a young collection traces only those
//! that have changed. A removed one stays in place until the table is rebuilt.

use std::cell::Cell;

use birdstrike_base::layout::Class;

use crate::heap::{Bytes, Field, PointerFree, Storage, Trace};
use crate::{JsResult, Value, Vm};

const MAX_ENTRIES: u32 = 1 << 25;
const MIN_CAPACITY: u32 = 4;

// The words of an entry.
/// The hole once the entry is removed.
const KEY: u32 = 0;
const VALUE: u32 = 1;
/// Grows with each insertion, so that a cursor finds its place after the table is rebuilt.
const SERIAL: u32 = 2;
const WORDS: u32 = 3;

/// In the index, for a removed entry. A search goes on past it, and an insertion may take it.
const VACATED: u64 = u32::MAX as u64;

/// Keys are compared as by the standard's SameValueZero.
#[derive(Default, Trace)]
pub struct ValueTable {
    parts: Field<Option<Parts>>,
    /// How many entries there are, with the removed ones.
    used: Cell<u32>,
    size: Cell<u32>,
    /// All before this position are removed.
    first: Cell<u32>,
    last_serial: Cell<u64>,
}

#[derive(Clone, Copy, Trace)]
struct Parts {
    entries: Storage,
    /// Open addressing, at most half full. A word is zero, [`VACATED`], or has an entry's hash in its high half
    /// and its position plus one in the low half.
    index: Bytes,
}

/// How far an iteration has come.
#[derive(Clone, Copy, Default, Trace, PointerFree)]
pub struct Cursor {
    /// That of the last entry that was visited.
    serial: u64,
    /// Where that entry was.
    position: u32,
}

impl Value {
    /// The standard's CanonicalizeKeyedCollectionKey, which also boxes each number in one way.
    #[inline]
    pub fn canonical_key(self) -> Value {
        match self.as_number() {
            Some(number) if self.as_int().is_none() => Value::number(number + 0.0),
            _ => self,
        }
    }
}

/// Of a canonical key. It may come from an address, since the order of the entries does not depend on it.
#[inline(always)]
fn hash_of(vm: &mut Vm, key: Value) -> u32 {
    let word = match key.as_string() {
        Some(string) => {
            string.units(vm);
            string.hash().into()
        }
        None => key.as_bigint().map_or(key.bits(), |integer| integer.hash()),
    };
    ((word ^ word >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 32) as u32
}

impl Parts {
    fn new(vm: &mut Vm, capacity: u32) -> Parts {
        Parts {
            entries: Storage::new(&mut vm.heap, capacity * WORDS, [], Value::HOLE),
            index: Bytes::new(&mut vm.heap, 2 * capacity, [], 0),
        }
    }

    fn capacity(self) -> u32 {
        self.entries.capacity() / WORDS
    }

    #[inline]
    fn word(self, position: u32, word: u32) -> Value {
        self.entries.get(position * WORDS + word)
    }

    #[inline]
    fn serial(self, position: u32) -> u64 {
        self.word(position, SERIAL).as_number().expect("a used entry has a serial") as u64
    }

    /// The word of the index that names the key's entry, and the position of that.
    #[inline(always)]
    fn find(self, vm: &mut Vm, key: Value, hash: u32) -> Option<(usize, u32)> {
        let has_content =
            key.as_cell().is_some_and(|it| matches!(it.class(), Class::String | Class::BigInt));
        let (words, mut at) = (self.index.words(), hash as usize);
        loop {
            at &= words.len() - 1;
            let word = Some(words[at].get()).filter(|&word| word != 0)?;
            if (word >> 32) as u32 == hash && word != VACATED {
                let (position, found) = (word as u32 - 1, self.word(word as u32 - 1, KEY));
                if found == key || has_content && vm.strictly_equal(found, key) {
                    return Some((at, position));
                }
            }
            at += 1;
        }
    }

    #[inline]
    fn add(self, position: u32, words: [Value; WORDS as usize], hash: u32) {
        (position * WORDS..).zip(words).for_each(|(at, word)| self.entries.set(at, word));
        let index = self.index.words();
        let mut probed = (hash as usize..).map(|at| &index[at & (index.len() - 1)]);
        let free =
            probed.find(|word| matches!(word.get(), 0 | VACATED)).expect("the index has room");
        free.set(u64::from(hash) << 32 | u64::from(position + 1));
    }
}

impl ValueTable {
    pub fn size(&self) -> usize {
        self.size.get() as usize
    }

    #[inline(always)]
    fn find(&self, vm: &mut Vm, key: Value) -> Option<(Parts, (usize, u32))> {
        let (parts, key) = (self.parts.get()?, key.canonical_key());
        let hash = hash_of(vm, key);
        Some((parts, parts.find(vm, key, hash)?))
    }

    #[inline]
    pub fn get(&self, vm: &mut Vm, key: Value) -> Option<Value> {
        self.find(vm, key).map(|(parts, (_, position))| parts.word(position, VALUE))
    }

    #[inline]
    pub fn has(&self, vm: &mut Vm, key: Value) -> bool {
        self.find(vm, key).is_some()
    }

    /// A key that is there keeps its place. Throws a RangeError if the table is full.
    pub fn insert(&self, vm: &mut Vm, key: Value, value: Value) -> JsResult<()> {
        let (mut parts, key) =
            (self.parts.get().unwrap_or_else(|| self.rebuild(vm)), key.canonical_key());
        let hash = hash_of(vm, key);
        if let Some((_, position)) = parts.find(vm, key, hash) {
            parts.entries.set(position * WORDS + VALUE, value);
            return Ok(());
        }
        if self.size.get() == MAX_ENTRIES {
            return Err(vm.size_limit_error("Too many entries"));
        }
        if self.used.get() == parts.capacity() {
            parts = self.rebuild(vm);
        }
        self.last_serial.update(|serial| serial + 1);
        let serial = Value::number(self.last_serial.get() as f64);
        parts.add(self.used.get(), [key, value, serial], hash);
        self.used.update(|used| used + 1);
        self.size.update(|size| size + 1);
        Ok(())
    }

    /// Moves the entries that are not removed to new parts, with room for at least half as many more.
    #[cold]
    fn rebuild(&self, vm: &mut Vm) -> Parts {
        let size = self.size.get();
        let new = Parts::new(vm, (size + size / 2 + 1).next_power_of_two().max(MIN_CAPACITY));
        if let Some(old) = self.parts.replace(Some(new)) {
            let kept =
                (self.first.get()..self.used.get()).filter(|&at| !old.word(at, KEY).is_hole());
            for (position, at) in (0..).zip(kept) {
                let words = [KEY, VALUE, SERIAL].map(|word| old.word(at, word));
                let hash = hash_of(vm, words[0]);
                new.add(position, words, hash);
            }
        }
        self.first.set(0);
        self.used.set(size);
        new
    }

    /// Tells whether the key was there.
    pub fn remove(&self, vm: &mut Vm, key: Value) -> bool {
        const MIN_COMPACTED: u32 = 16;
        let Some((parts, (at, position))) = self.find(vm, key) else { return false };
        parts.index.words()[at].set(VACATED);
        [KEY, VALUE]
            .into_iter()
            .for_each(|it| parts.entries.set(position * WORDS + it, Value::HOLE));
        self.size.update(|size| size - 1);
        self.first.set(self.next_kept(parts, 0).unwrap_or(self.used.get()));
        if self.used.get() >= MIN_COMPACTED.max(2 * self.size.get()) {
            self.rebuild(vm);
        }
        true
    }

    pub fn clear(&self) {
        self.parts.set(None);
        [&self.used, &self.size, &self.first].into_iter().for_each(|count| count.set(0));
    }

    /// A table with the same entries.
    pub fn copy(&self, vm: &mut Vm) -> ValueTable {
        let copy = ValueTable {
            parts: Field::new(self.parts.get()),
            used: self.used.clone(),
            size: self.size.clone(),
            first: self.first.clone(),
            last_serial: self.last_serial.clone(),
        };
        copy.rebuild(vm);
        copy
    }

    #[inline]
    fn next_kept(&self, parts: Parts, start: u32) -> Option<u32> {
        (start.max(self.first.get())..self.used.get()).find(|&at| !parts.word(at, KEY).is_hole())
    }

    /// The key and the value of the first entry that the cursor has not passed.
    #[inline]
    pub fn next(&self, cursor: &mut Cursor) -> Option<(Value, Value)> {
        let (parts, used) = (self.parts.get()?, self.used.get());
        let start = match *cursor {
            Cursor { serial: 0, .. } => 0,
            Cursor { serial, position } if position < used && parts.serial(position) == serial => {
                position + 1
            }
            Cursor { serial, .. } => first_after(parts, used, serial),
        };
        let position = self.next_kept(parts, start)?;
        *cursor = Cursor { serial: parts.serial(position), position };
        Some((parts.word(position, KEY), parts.word(position, VALUE)))
    }

    /// Also visits the entries that are added on the way.
    pub fn iter(&self) -> impl Iterator<Item = (Value, Value)> {
        self.iter_from(Cursor::default())
    }

    pub fn iter_from(&self, mut cursor: Cursor) -> impl Iterator<Item = (Value, Value)> {
        std::iter::from_fn(move || self.next(&mut cursor))
    }
}

/// The position of the first entry with a greater serial.
fn first_after(parts: Parts, used: u32, serial: u64) -> u32 {
    let (mut low, mut high) = (0, used);
    while low < high {
        let middle = low.midpoint(high);
        if parts.serial(middle) <= serial { low = middle + 1 } else { high = middle }
    }
    low
}
