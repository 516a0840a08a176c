//! Rust values that live in the heap, and are dropped when they are collected.

use std::any::TypeId;
use std::marker::PhantomData;
use std::ops::Deref;

use birdstrike_base::layout::{Class, ElementKind, MANAGED_VALUE, ShapeId, header, header_word};

use super::{Heap, HeapCell, Trace, Tracer};
use crate::{InternalSlots, Value};

/// A shared pointer to a `T` in the heap.
#[repr(transparent)]
pub struct Gc<T>(HeapCell, PhantomData<T>);

/// Stored after the header, so that the collector can handle the cell without knowing `T`.
struct Methods {
    type_id: TypeId,
    trace: unsafe fn(HeapCell, &mut Tracer),
    drop: unsafe fn(HeapCell),
    /// For internal slots: the name of their class, and what programs can see of them.
    name: &'static str,
    observe: unsafe fn(HeapCell) -> Vec<Value>,
}

impl<T: Trace + 'static> Gc<T> {
    const METHODS: Methods = Methods {
        type_id: TypeId::of::<T>(),
        trace: |cell, tracer| T::trace(&Gc::<T>(cell, PhantomData), tracer),
        // SAFETY: `finalize` calls this once, on a cell that holds a `T`.
        drop: |cell| unsafe { cell.pointer::<T>(MANAGED_VALUE as usize).drop_in_place() },
        name: "",
        observe: |_| Vec::new(),
    };

    pub fn new(heap: &mut Heap, value: T) -> Gc<T> {
        Gc::allocate(heap, ShapeId::NONE, Class::Managed, &Self::METHODS, value)
    }

    /// A symbol, which programs see as a value of a class of its own.
    pub(crate) fn new_primitive(heap: &mut Heap, shape: ShapeId, class: Class, value: T) -> Gc<T> {
        assert!(holds_rust_value(class));
        Gc::allocate(heap, shape, class, &Self::METHODS, value)
    }

    #[inline]
    fn allocate(
        heap: &mut Heap,
        shape: ShapeId,
        class: Class,
        methods: &'static Methods,
        value: T,
    ) -> Gc<T> {
        const { assert!(align_of::<T>() <= MANAGED_VALUE as usize) };
        const { assert!(MANAGED_VALUE as usize + size_of::<T>() <= super::MAX_IN_BLOCK) };
        let header = header_word(shape.0, class, ElementKind::Sparse);
        // SAFETY: both fields of the class are written at once.
        let cell = unsafe {
            let cell = heap.allocate(MANAGED_VALUE as usize + size_of::<T>(), header);
            cell.write::<&'static Methods>(header::SIZE, methods);
            cell.pointer::<T>(MANAGED_VALUE as usize).write(value);
            cell
        };
        if std::mem::needs_drop::<T>() {
            heap.managed_cells.push(cell);
        }
        Gc(cell, PhantomData)
    }

    /// The value as a pointer to a `T`, if it is one.
    #[inline]
    pub fn of(value: Value) -> Option<Gc<T>> {
        let cell = value.as_cell()?;
        (methods(cell)?.type_id == TypeId::of::<T>()).then_some(Gc(cell, PhantomData))
    }
}

impl<T: InternalSlots> Gc<T> {
    const SLOT_METHODS: Methods = Methods {
        name: T::NAME,
        observe: |cell| Gc::<T>(cell, PhantomData).observable(),
        ..Self::METHODS
    };

    /// Like [`Gc::of`]. The address of the methods is quicker to compare than the type's id, but
    /// Rust may duplicate a constant, so a mismatch proves nothing.
    #[inline]
    pub(crate) fn of_slots(value: Value) -> Option<Gc<T>> {
        let cell = value.as_cell()?;
        match std::ptr::eq(methods(cell)?, &Self::SLOT_METHODS) {
            true => Some(Gc(cell, PhantomData)),
            false => Gc::of(value),
        }
    }

    /// Slots that several objects can share.
    pub fn new_slots(heap: &mut Heap, slots: T) -> Gc<T> {
        Gc::allocate(heap, ShapeId::NONE, Class::Managed, &Self::SLOT_METHODS, slots)
    }
}

impl HeapCell {
    /// [`InternalSlots::NAME`] of the Rust value in this cell.
    pub(crate) fn slots_name(self) -> Option<&'static str> {
        methods(self).map(|methods| methods.name)
    }

    /// [`InternalSlots::observable`] of the Rust value in this cell.
    pub(crate) fn observable_slots(self) -> Vec<Value> {
        // SAFETY: these are the methods of the cell's own type.
        methods(self).map_or(Vec::new(), |methods| unsafe { (methods.observe)(self) })
    }
}

impl<T> Gc<T> {
    pub fn cell(self) -> HeapCell {
        self.0
    }
}

#[inline]
fn holds_rust_value(class: Class) -> bool {
    matches!(class, Class::Managed | Class::Symbol)
}

#[inline]
fn methods(cell: HeapCell) -> Option<&'static Methods> {
    // SAFETY: every cell of these classes was made by `Gc::allocate`.
    holds_rust_value(cell.class()).then(|| unsafe { cell.read(header::SIZE) })
}

pub(super) fn trace(cell: HeapCell, tracer: &mut Tracer) {
    if let Some(methods) = methods(cell) {
        // SAFETY: these are the methods of the cell's own type.
        unsafe { (methods.trace)(cell, tracer) }
    }
}

/// # Safety
///
/// The cell must never be used again.
pub(super) unsafe fn finalize(cell: HeapCell) {
    if let Some(methods) = methods(cell) {
        // SAFETY: these are the methods of the cell's own type.
        unsafe { (methods.drop)(cell) }
    }
}

impl<T> Deref for Gc<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        // SAFETY: the cell holds a `T`, and is alive while something points to or into it.
        unsafe { &*self.0.pointer(MANAGED_VALUE as usize) }
    }
}

impl<T> Clone for Gc<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Gc<T> {}

impl<T> PartialEq for Gc<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> From<Gc<T>> for Value {
    fn from(pointer: Gc<T>) -> Value {
        pointer.0.into()
    }
}
