//! Marking: from the roots to all that they reach.

use std::cell::{Cell, OnceCell, RefCell};

use birdstrike_base::layout::{Class, ShapeId, flags};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::block::Block;
use super::{Gc, HeapCell, Storage, managed};
use crate::shape::Shapes;
use crate::{JsString, Object, Value};

/// Something that refers to cells or shapes.
pub trait Trace {
    /// Passes each reference to the tracer.
    fn trace(&self, tracer: &mut Tracer);
}

pub struct Tracer<'a> {
    shapes: &'a Shapes,
    pending_cells: Vec<HeapCell>,
    pending_shapes: Vec<ShapeId>,
    /// The values of ephemerons, by the keys that are not marked yet.
    waiting: FxHashMap<HeapCell, SmallVec<[Value; 1]>>,
    external_bytes: usize,
}

impl<'a> Tracer<'a> {
    pub(crate) fn new(shapes: &'a Shapes) -> Self {
        Tracer {
            shapes,
            pending_cells: Vec::new(),
            pending_shapes: Vec::new(),
            waiting: FxHashMap::default(),
            external_bytes: 0,
        }
    }

    /// Counts memory outside the heap that a live cell owns.
    pub fn owns(&mut self, bytes: usize) {
        self.external_bytes += bytes;
    }

    /// Traces the value if, and as soon as, something else keeps the key alive.
    pub(crate) fn ephemeron(&mut self, key: HeapCell, value: Value) {
        if key.is_marked() {
            value.trace(self);
        } else if value.as_cell().is_some() {
            self.waiting.entry(key).or_default().push(value);
        }
    }

    /// Marks all that is reachable, and returns the sum of [`Tracer::owns`].
    pub(crate) fn finish(mut self) -> usize {
        let shapes = self.shapes;
        loop {
            while let Some(cell) = self.pending_cells.pop() {
                if !self.waiting.is_empty()
                    && let Some(values) = self.waiting.remove(&cell)
                {
                    values.trace(&mut self);
                }
                if let Some(object) = Object::of(cell) {
                    object.trace_fields(&shapes[object.shape()], &mut self);
                } else if let Some(storage) = Storage::of(cell.into()) {
                    storage.iter().for_each(|value| value.trace(&mut self));
                } else if let Some(string) = JsString::of(cell) {
                    string.trace_fields(&mut self);
                } else {
                    managed::trace(cell, &mut self);
                }
            }
            match self.pending_shapes.pop() {
                Some(shape) => shapes[shape].trace(&mut self),
                None => return self.external_bytes,
            }
        }
    }
}

impl Trace for HeapCell {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        if self.is_marked() {
            return;
        }
        assert!(self.class() != Class::Free, "a live cell refers to a freed one");
        self.set_mark(true);
        if !self.has_flag(flags::LARGE) {
            Block::of(*self).note_mark();
        }
        tracer.pending_cells.push(*self);
    }
}

impl Trace for ShapeId {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        if tracer.shapes[*self].mark() {
            tracer.pending_shapes.push(*self);
        }
    }
}

impl Trace for Value {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        self.as_cell().trace(tracer);
    }
}

impl<T> Trace for Gc<T> {
    fn trace(&self, tracer: &mut Tracer) {
        self.cell().trace(tracer);
    }
}

impl<T: Trace> Trace for Option<T> {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        self.iter().for_each(|item| item.trace(tracer));
    }
}

impl<T: Trace> Trace for [T] {
    fn trace(&self, tracer: &mut Tracer) {
        self.iter().for_each(|item| item.trace(tracer));
    }
}

impl<T: Trace> Trace for Vec<T> {
    fn trace(&self, tracer: &mut Tracer) {
        self.as_slice().trace(tracer);
    }
}

impl<T: Trace + Copy> Trace for Cell<T> {
    fn trace(&self, tracer: &mut Tracer) {
        self.get().trace(tracer);
    }
}

impl<T: Trace> Trace for RefCell<T> {
    fn trace(&self, tracer: &mut Tracer) {
        self.borrow().trace(tracer);
    }
}

impl<T: Trace + ?Sized> Trace for OnceCell<Box<T>> {
    fn trace(&self, tracer: &mut Tracer) {
        self.get().into_iter().for_each(|item| item.trace(tracer));
    }
}
