//! The one way to store a reference in something that is already in the heap.
//!
//! | A reference in | Is stored by |
//! | --- | --- |
//! | A word of an object, a storage or a string | [`HeapCell::store`] |
//! | An object's header, as its shape | [`HeapCell::store_shape`] |
//! | A shape | `&mut shapes[id]` |
//! | A Rust value in a [`Gc`](super::Gc) | [`Field`], [`RefField`] or [`OnceField`] |
//!
//! Each of them calls [`write_barrier`]. A `Cell` or a `RefCell` of references has no [`Trace`], so
//! it cannot get into the heap. Compiled code makes its own stores.

use std::cell::{Cell, OnceCell, Ref, RefCell, RefMut};

use birdstrike_base::layout::ShapeId;

use super::{HeapCell, Trace, Tracer};

/// What a reference is stored in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Owner {
    Cell(HeapCell),
    Shape(ShapeId),
}

/// Is told of each store. Every collection marks the whole heap, so it has nothing to remember.
#[inline(always)]
pub(crate) fn write_barrier(_owner: Owner) {
    #[cfg(test)]
    tests::LAST_OWNER.set(Some(_owner));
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
            write_barrier(Owner::Cell(cell));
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

    /// For a [`Trace`] that goes through the contents in a way of its own.
    pub fn borrow_to_trace(&self, tracer: &Tracer) -> Ref<'_, T> {
        self.1.update(tracer);
        self.borrow()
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
        self.borrow_to_trace(tracer).trace(tracer);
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Value;
    use crate::heap::{Gc, Heap, Storage};
    use crate::shape::Shapes;

    thread_local! {
        pub(super) static LAST_OWNER: Cell<Option<Owner>> = const { Cell::new(None) };
    }

    fn owner_of(store: impl FnOnce()) -> Option<Owner> {
        LAST_OWNER.set(None);
        store();
        LAST_OWNER.get()
    }

    #[derive(Default, Trace)]
    struct Holder {
        boxed: Box<[Field<Option<Value>>; 2]>,
        list: RefField<Vec<Value>>,
        once: OnceField<Value>,
    }

    #[test]
    fn each_kind_of_store_tells_the_barrier_its_owner() {
        let mut heap = Heap::default();
        let mut shapes = Shapes::new(&mut heap);
        let holder = Gc::new(&mut heap, Holder::default());
        let storage = Storage::from_slice(&mut heap, &[holder.into()]);
        assert_eq!(owner_of(|| holder.boxed[0].set(None)), None, "its cell is new");
        let mut tracer = Tracer::new(&shapes, storage);
        holder.trace(&mut tracer);
        tracer.finish();

        let (value, owner) = (storage.into(), Some(Owner::Cell(holder.cell())));
        assert_eq!(owner_of(|| holder.boxed[1].set(Some(value))), owner);
        assert_eq!(owner_of(|| holder.list.borrow_mut().push(value)), owner);
        assert_eq!(owner_of(|| _ = holder.once.get_or_init(|| value)), owner);
        assert_eq!(owner_of(|| storage.set(0, holder.into())), value.as_cell().map(Owner::Cell));
        let shape = ShapeId(0);
        assert_eq!(owner_of(|| shapes[shape].enumeration = None), Some(Owner::Shape(shape)));
    }
}
