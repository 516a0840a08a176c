//! Marking: from the roots to all that they reach.
//!
//! Its time goes into waiting for memory. So a reference is queued unseen, and its cell is fetched
//! some steps before it is looked at.

use birdstrike_base::layout::{Class, ShapeId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Collection, HeapCell, Storage, Trace, managed};
use crate::shape::Shapes;
use crate::{JsBigInt, JsString, Object, Value};

/// How many cells are on their way from memory at a time.
const FETCH_AHEAD: usize = 16;

/// What one collection has traced.
#[derive(Clone, Copy, Default)]
pub(crate) struct Marked {
    /// The sum of [`Tracer::owns`].
    pub external_bytes: usize,
    pub references: usize,
}

pub struct Tracer<'a> {
    pub(crate) collection: Collection,
    shapes: &'a Shapes,
    /// A root.
    empty_storage: Value,
    /// Some may be marked already.
    pub(super) pending_cells: Vec<HeapCell>,
    pub(super) pending_shapes: Vec<ShapeId>,
    /// The values of ephemerons, by the keys that are not marked yet.
    waiting: FxHashMap<HeapCell, SmallVec<[Value; 1]>>,
    marked: Marked,
    /// The cell whose Rust value is being traced. `None` among the roots and the shapes.
    current_cell: Option<HeapCell>,
}

impl<'a> Tracer<'a> {
    pub(crate) fn new(shapes: &'a Shapes, empty_storage: Storage, collection: Collection) -> Self {
        Tracer {
            collection,
            shapes,
            empty_storage: empty_storage.into(),
            pending_cells: Vec::new(),
            pending_shapes: Vec::new(),
            waiting: FxHashMap::default(),
            marked: Marked::default(),
            current_cell: None,
        }
    }

    #[inline]
    pub(super) fn current_cell(&self) -> Option<HeapCell> {
        self.current_cell
    }

    /// Counts memory outside the heap that a live cell owns.
    pub fn owns(&mut self, bytes: usize) {
        self.marked.external_bytes += bytes;
    }

    /// Traces the value if, and as soon as, something else keeps the key alive.
    pub(crate) fn ephemeron(&mut self, key: HeapCell, value: Value) {
        if key.is_marked() {
            value.trace(self);
        } else if value.as_cell().is_some() {
            self.waiting.entry(key).or_default().push(value);
        }
    }

    /// Marks all that is reachable.
    pub(crate) fn finish(mut self) -> Marked {
        let shapes = self.shapes;
        loop {
            self.mark_pending_cells();
            if self.pending_shapes.is_empty() {
                return self.marked;
            }
            while let Some(shape) = self.pending_shapes.pop() {
                shapes[shape].trace(&mut self);
            }
        }
    }

    fn mark_pending_cells(&mut self) {
        let (mut ring, mut oldest, mut next) = ([None::<HeapCell>; FETCH_AHEAD], 0, 0);
        loop {
            while next - oldest < FETCH_AHEAD
                && let Some(cell) = self.pending_cells.pop()
            {
                cell.prefetch();
                ring[next % FETCH_AHEAD] = Some(cell);
                next += 1;
            }
            let Some(cell) = ring[oldest % FETCH_AHEAD].take() else { break };
            oldest += 1;
            self.mark(cell);
        }
        self.marked.references += next;
    }

    #[inline(always)]
    fn mark(&mut self, cell: HeapCell) {
        if !cell.mark() {
            return;
        }
        assert!(cell.class() != Class::Free, "a live cell refers to a freed one");
        if !self.waiting.is_empty()
            && let Some(values) = self.waiting.remove(&cell)
        {
            values.trace(self);
        }
        self.trace_fields(cell);
    }

    #[inline(always)]
    pub(super) fn trace_fields(&mut self, cell: HeapCell) {
        if let Some(object) = Object::of(cell) {
            object.trace_fields(&self.shapes[object.shape()], self);
        } else if let Some(storage) = Storage::of(cell.into()) {
            storage.iter().for_each(|value| value.trace(self));
        } else if let Some(string) = JsString::of(cell) {
            string.trace_fields(self);
        } else if let Some(integer) = JsBigInt::of(cell) {
            integer.trace_fields(self);
        } else {
            self.current_cell = Some(cell);
            managed::trace(cell, self);
            self.current_cell = None;
        }
    }

    /// Traces an object's overflow or elements, which are mostly the empty storage.
    #[inline]
    pub(crate) fn storage(&mut self, storage: Value) {
        if storage != self.empty_storage {
            storage.trace(self);
        }
    }
}

// SAFETY: it is one reference.
unsafe impl Trace for HeapCell {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        tracer.pending_cells.push(*self);
    }
}

// SAFETY: it is one reference.
unsafe impl Trace for ShapeId {
    #[inline]
    fn trace(&self, tracer: &mut Tracer) {
        if tracer.shapes.mark(*self) {
            tracer.pending_shapes.push(*self);
        }
    }
}
