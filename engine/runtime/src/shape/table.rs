//! All shapes of an engine, by id, and the ways from one to another.

use std::cell::Cell;
use std::ops::{Index, IndexMut};

use birdstrike_base::layout::{Age, Class, GRANULE, ShapeId};

use super::{Attributes, Shape, Sharing};
use crate::heap::{Heap, Trace, Tracer};
use crate::{Object, PropertyKey, Value};

pub struct Shapes {
    shapes: Vec<Shape>,
    /// The prototype of each shape again, for compiled code.
    prototypes: Vec<Value>,
    /// The address of the first of `prototypes`.
    pub prototype_table: usize,
    free: Vec<ShapeId>,
    /// As for cells. A free shape counts as young.
    ages: Vec<Cell<Age>>,
    /// Those that the next sweep has to look at.
    young: Vec<ShapeId>,
    remembered: Cell<Vec<ShapeId>>,
}

fn retired() -> Shape {
    Shape { sharing: Sharing::Retired, ..Shape::root(None, Class::Free, 0) }
}

impl Shapes {
    /// About how many bytes a shape, and one of its properties, take.
    pub(crate) const FOOTPRINT: usize = 256;
    pub(crate) const ENTRY_FOOTPRINT: usize = 48;

    pub(crate) fn new(heap: &mut Heap) -> Shapes {
        let mut table = Shapes {
            shapes: Vec::with_capacity(64),
            prototypes: Vec::with_capacity(64),
            prototype_table: 0,
            free: Vec::new(),
            ages: Vec::with_capacity(64),
            young: Vec::with_capacity(64),
            remembered: Cell::default(),
        };
        for _ in 0..ShapeId::FIRST_OBJECT.0 {
            let id = table.insert(heap, Shape::root(None, Class::String, 0));
            table.mark(id);
        }
        table
    }

    pub(crate) fn insert(&mut self, heap: &mut Heap, shape: Shape) -> ShapeId {
        heap.account(Shapes::FOOTPRINT);
        let prototype = shape.prototype.into();
        if let Some(id) = self.free.pop() {
            self[id] = shape;
            self.prototypes[id.0 as usize] = prototype;
            self.young.push(id);
            return id;
        }
        let id = ShapeId(self.shapes.len() as u32);
        self.young.push(id);
        self.ages.push(Cell::new(Age::Young));
        self.shapes.push(shape);
        self.prototypes.push(prototype);
        self.prototype_table = self.prototypes.as_ptr().expose_provenance();
        id
    }

    /// The shape that adding a property to a shared shape leads to.
    #[inline]
    pub(crate) fn transition(
        &mut self,
        heap: &mut Heap,
        from: ShapeId,
        key: PropertyKey,
        attributes: Attributes,
    ) -> ShapeId {
        let known = self.transitions(from).get(&(key, attributes)).copied();
        known.unwrap_or_else(|| self.add_transition(heap, from, key, attributes))
    }

    #[inline(never)]
    fn add_transition(
        &mut self,
        heap: &mut Heap,
        from: ShapeId,
        key: PropertyKey,
        attributes: Attributes,
    ) -> ShapeId {
        let mut shape = self[from]
            .derive(Sharing::Shared { parent: Some(from), transitions: Default::default() });
        shape.append(key, attributes);
        let to = self.insert(heap, shape);
        self.transitions(from).insert((key, attributes), to);
        to
    }

    #[inline]
    fn transitions(
        &mut self,
        id: ShapeId,
    ) -> &mut rustc_hash::FxHashMap<(PropertyKey, Attributes), ShapeId> {
        // They are weak, and so need no barrier.
        match &mut self.shapes[id.0 as usize].sharing {
            Sharing::Shared { transitions, .. } => transitions,
            _ => panic!("only shared shapes have transitions"),
        }
    }

    /// A unique shape with the content of `id` that no cache has seen, and so may change freely.
    pub(crate) fn detach(&mut self, heap: &mut Heap, id: ShapeId) -> ShapeId {
        let mut shape = match self[id].sharing {
            Sharing::Unique { is_cached: false, .. } => return id,
            Sharing::Unique { .. } => std::mem::replace(&mut self[id], retired()),
            _ => {
                let mut copy = self[id].derive(Sharing::Unique { is_cached: false, watched: None });
                copy.unshare_properties();
                copy
            }
        };
        if let Sharing::Unique { is_cached, .. } = &mut shape.sharing {
            *is_cached = false;
        }
        self.insert(heap, shape)
    }

    /// Notes that something now relies on what `id` says.
    pub fn note_cached(&mut self, id: ShapeId) {
        if let Sharing::Unique { is_cached, .. } = &mut self.shapes[id.0 as usize].sharing {
            *is_cached = true;
        }
    }

    /// Changes the prototype of a detached shape.
    pub(crate) fn set_prototype(&mut self, id: ShapeId, prototype: Option<Object>) {
        self[id].prototype = prototype;
        self.prototypes[id.0 as usize] = prototype.into();
    }

    /// Cuts the inline slots of a constructor's instances to what any of them has needed.
    pub fn trim_instances(&mut self, root: ShapeId) {
        self[root].instances_until_trimmed = 0;
        let mut tree = vec![root];
        let mut next = 0;
        while let Some(&id) = tree.get(next) {
            tree.extend(self.transitions(id).values());
            next += 1;
        }
        let needed = tree.iter().map(|&id| self[id].slot_count).max().unwrap_or(0);
        let capacity = filled_capacity(self[root].class, needed).min(self[root].inline_capacity);
        tree.into_iter().for_each(|id| self[id].inline_capacity = capacity);
    }

    #[inline]
    fn age(&self, id: ShapeId) -> &Cell<Age> {
        &self.ages[id.0 as usize]
    }

    /// Marks the shape, and tells whether that is news.
    #[inline]
    pub(crate) fn mark(&self, id: ShapeId) -> bool {
        let is_young = self.age(id).get() == Age::Young;
        if is_young {
            self.age(id).set(Age::Old);
        }
        is_young
    }

    #[cold]
    fn remember(&mut self, id: ShapeId) {
        self.age(id).set(Age::Remembered);
        self.remembered.get_mut().push(id);
    }

    /// Makes the shape old at once, so that giving it to an object needs no barrier.
    pub fn tenure(&mut self, id: ShapeId) {
        if self.mark(id) {
            self.remember(id);
        }
    }

    pub(crate) fn old(&self) -> impl Iterator<Item = &Shape> {
        self.shapes.iter().zip(&self.ages).filter(|it| it.1.get() == Age::Old).map(|it| it.0)
    }

    pub(crate) fn trace_remembered(&self, tracer: &mut Tracer) {
        for id in self.remembered.take() {
            self.age(id).set(Age::Old);
            self[id].trace(tracer);
        }
    }

    /// Makes every shape young again, for a full collection.
    pub(crate) fn clear_marks(&mut self) {
        self.young = (ShapeId::FIRST_OBJECT.0..self.shapes.len() as u32).map(ShapeId).collect();
        self.young.iter().for_each(|&id| self.age(id).set(Age::Young));
        self.remembered.take();
        self.free.clear();
    }

    /// Frees the young shapes that are not marked.
    pub(crate) fn sweep(&mut self) {
        while let Some(id) = self.young.pop() {
            if self.age(id).get() != Age::Young {
                continue;
            }
            if let Sharing::Shared { parent: Some(parent), .. } = self[id].sharing
                && let Some(entry) = self[id].last_entry()
                && self.age(parent).get() != Age::Young
            {
                self.transitions(parent).remove(&(entry.key, entry.attributes));
            }
            if !self[id].is_retired() {
                self[id] = retired();
            }
            self.free.push(id);
        }
    }
}

/// At least `needed` inline slots, and as many more as the cell has room for anyway.
#[inline]
pub(crate) fn filled_capacity(class: Class, needed: u32) -> u32 {
    (class.inline_slot(needed).next_multiple_of(GRANULE) - class.inline_slot(0)) / 8
}

impl Index<ShapeId> for Shapes {
    type Output = Shape;

    #[inline]
    fn index(&self, id: ShapeId) -> &Shape {
        &self.shapes[id.0 as usize]
    }
}

impl IndexMut<ShapeId> for Shapes {
    #[inline]
    fn index_mut(&mut self, id: ShapeId) -> &mut Shape {
        if self.age(id).get() == Age::Old {
            self.remember(id);
        }
        &mut self.shapes[id.0 as usize]
    }
}
