//! The *write barrier*: how a young collection learns of the old cells that refer to young ones.
//!
//! | A reference in | Is stored by |
//! | --- | --- |
//! | A word of an object, a storage or a string | [`HeapCell::store`] |
//! | An object's header, as its shape | [`HeapCell::store_shape`] |
//! | A shape | `&mut shapes[id]` |
//! | A Rust value in a [`Gc`](super::Gc) | [`Field`], [`RefField`] or [`OnceField`] |
//!
//! Each of them *remembers* an old owner. A `Cell` or a `RefCell` of references has no [`Trace`], so
//! it cannot get into the heap. Compiled code has the tests of [`HeapCell::store`] inline.

use std::cell::{Cell, OnceCell, Ref, RefCell, RefMut};

use birdstrike_base::layout::{Age, flags, storage};

use super::cards::Cards;
use super::large::LargeCells;
use super::{HeapCell, Trace, Tracer};

#[derive(Default)]
pub(super) struct RememberedSet {
    cells: RefCell<Vec<HeapCell>>,
    /// An address in each large storage that has dirty cards. Its header may have moved since.
    storages: RefCell<Vec<usize>>,
}

impl RememberedSet {
    pub fn add_storage(&self, storage: HeapCell) {
        self.storages.borrow_mut().push(storage.address());
    }

    pub fn clear(&self) {
        self.cells.borrow_mut().clear();
        self.storages.borrow_mut().clear();
    }

    /// Empties the set.
    pub fn trace(&self, large_cells: &LargeCells, tracer: &mut Tracer) {
        for cell in self.cells.borrow_mut().drain(..) {
            cell.set_age(Age::Old);
            tracer.trace_fields(cell);
        }
        for address in self.storages.borrow_mut().drain(..) {
            let cards = large_cells.find(address).and_then(Cards::of).expect("it is old");
            cards.values(true).for_each(|value| value.trace(tracer));
            cards.clear();
        }
    }
}

impl HeapCell {
    /// The barrier for a store of any references in a cell that is not large.
    #[inline(always)]
    pub(super) fn note_change(self) {
        if self.age() == Age::Old {
            self.remember();
        }
    }

    /// The slow path of the barrier: this old cell has a young one in the word at `offset`.
    #[cold]
    pub fn remember_word(self, offset: usize) {
        match Cards::of(self) {
            Some(cards) => {
                let index = ((offset - storage::DATA as usize) / 8) as u32;
                cards.dirty(index..index + 1)
            }
            None => self.remember(),
        }
    }

    #[cold]
    fn remember(self) {
        let block = self.block().expect("of the large cells, only storages have references");
        self.set_age(Age::Remembered);
        block.remembered_set().cells.borrow_mut().push(self);
    }

    /// Makes the cell old at once, so that a reference to it needs no barrier and no young
    /// collection frees it. It must be no large storage.
    pub fn tenure(self) {
        assert!(Cards::of(self).is_none());
        if self.mark() && !self.has_flag(flags::LARGE) {
            self.remember();
        }
    }
}

/// The cell that a field belongs to, however many boxes and vectors lie between them.
///
/// The collector notes it when it traces the field. A field that it has not seen needs no barrier:
/// either its cell is new, or the store that put the field there has passed the barrier itself.
#[derive(Default)]
struct OwnerNote(Cell<Option<HeapCell>>);

impl OwnerNote {
    #[inline]
    fn update(&self, tracer: &Tracer) {
        self.0.set(tracer.current_cell());
    }

    #[inline(always)]
    fn pass_barrier(&self) {
        if let Some(cell) = self.0.get() {
            cell.note_change();
        }
    }
}

/// A `Cell` that may hold references. The value comes first, for compiled code.
#[derive(Default)]
#[repr(C)]
pub struct Field<T>(Cell<T>, OwnerNote);

impl<T> Field<T> {
    pub fn new(value: T) -> Self {
        Field(Cell::new(value), OwnerNote::default())
    }

    #[inline(always)]
    pub fn get(&self) -> T
    where
        T: Copy,
    {
        self.0.get()
    }

    /// For compiled code to read from.
    pub fn as_ptr(&self) -> *const T {
        self.0.as_ptr()
    }

    #[inline(always)]
    pub fn set(&self, value: T) {
        self.replace(value);
    }

    #[inline(always)]
    pub fn replace(&self, value: T) -> T {
        self.1.pass_barrier();
        self.0.replace(value)
    }

    #[inline]
    pub fn take(&self) -> T
    where
        T: Default,
    {
        self.replace(T::default())
    }
}

/// A `RefCell` that may hold references. Do not keep a `borrow_mut` across a poll.
#[derive(Default)]
pub struct RefField<T>(RefCell<T>, OwnerNote);

impl<T> RefField<T> {
    pub fn new(value: T) -> Self {
        RefField(RefCell::new(value), OwnerNote::default())
    }

    #[inline(always)]
    pub fn borrow(&self) -> Ref<'_, T> {
        self.0.borrow()
    }

    #[inline(always)]
    pub fn borrow_mut(&self) -> RefMut<'_, T> {
        self.1.pass_barrier();
        self.0.borrow_mut()
    }

    pub fn replace(&self, value: T) -> T {
        std::mem::replace(&mut self.borrow_mut(), value)
    }

    pub fn take(&self) -> T
    where
        T: Default,
    {
        self.replace(T::default())
    }
}

/// A `OnceCell` that may hold references.
pub struct OnceField<T>(OnceCell<T>, OwnerNote);

impl<T> Default for OnceField<T> {
    fn default() -> Self {
        OnceField(OnceCell::new(), OwnerNote::default())
    }
}

impl<T> OnceField<T> {
    #[inline(always)]
    pub fn get(&self) -> Option<&T> {
        self.0.get()
    }

    #[inline]
    pub fn get_or_init(&self, make: impl FnOnce() -> T) -> &T {
        self.0.get_or_init(|| {
            let value = make();
            self.1.pass_barrier();
            value
        })
    }
}

// SAFETY: the note is of the cell that is being traced, which is marked already.
unsafe impl<T: Trace + Copy> Trace for Field<T> {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        self.1.update(tracer);
        self.get().trace(tracer);
    }
}

// SAFETY: as for a `Field`.
unsafe impl<T: Trace> Trace for RefField<T> {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        self.1.update(tracer);
        self.borrow().trace(tracer);
    }
}

// SAFETY: as for a `Field`.
unsafe impl<T: Trace> Trace for OnceField<T> {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        self.1.update(tracer);
        self.get().inspect(|value| value.trace(tracer));
    }
}
