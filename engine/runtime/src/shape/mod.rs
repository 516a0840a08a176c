//! Shapes: what objects with the same prototype, class and named properties have in common.
//!
//! A *shared* shape never changes, and leads to others through its transitions. A *unique* shape
//! is the dictionary of one object. It gains properties in place, which leaves cached slots right;
//! any other change gives it a new id, if a cache has seen the old one. A unique shape can also be
//! *watched*, as those of prototypes are: then every change breaks its watch.

mod properties;
mod table;

use std::cell::RefCell;
use std::rc::Rc;

use birdstrike_base::layout::{Class, ShapeId, Slot};
use rustc_hash::FxHashMap;

use properties::PropertyList;
pub use properties::{Attributes, Entry};
pub use table::Shapes;
pub(crate) use table::filled_capacity;

use crate::heap::{Gc, Trace, Tracer};
use crate::ops::Enumeration;
use crate::{Object, PropertyKey, Watch};

pub struct Shape {
    pub prototype: Option<Object>,
    pub class: Class,
    pub inline_capacity: u32,
    /// How many slots, inline and overflowing, hold values.
    pub slot_count: u32,
    pub extensible: bool,
    /// Some own properties are made only when they are first asked for.
    pub(crate) has_lazy_properties: bool,
    /// Whether every property that was appended is plain data under a string.
    pub(crate) has_only_default_names: bool,
    /// For the root shape of a constructor's instances: how many more to make before their spare
    /// inline slots are cut.
    pub(crate) instances_until_trimmed: u8,
    /// What `for-in` last found for a record of this shape.
    pub(crate) enumeration: Option<Gc<Enumeration>>,
    properties: Rc<RefCell<PropertyList>>,
    /// How much of `properties` is this shape's.
    prefix: usize,
    pub(crate) sharing: Sharing,
}

pub(crate) enum Sharing {
    Shared {
        parent: Option<ShapeId>,
        /// Weak.
        transitions: FxHashMap<(PropertyKey, Attributes), ShapeId>,
    },
    Unique {
        is_cached: bool,
        watched: Option<Box<Watched>>,
    },
    /// No object has this shape any more.
    Retired,
}

#[derive(Default)]
pub(crate) struct Watched {
    /// Holds while neither this object nor its prototypes change. Made on demand.
    pub(crate) watch: Option<Gc<Watch>>,
    /// The root shapes of objects with this prototype.
    pub(crate) roots: Vec<ShapeId>,
    /// The root shape of those that `new` makes.
    pub(crate) constructed_root: Option<ShapeId>,
}

impl Shape {
    pub(crate) fn root(prototype: Option<Object>, class: Class, inline_capacity: u32) -> Shape {
        Shape {
            prototype,
            class,
            inline_capacity,
            slot_count: 0,
            extensible: true,
            has_lazy_properties: false,
            has_only_default_names: true,
            instances_until_trimmed: 0,
            enumeration: None,
            properties: Rc::default(),
            prefix: 0,
            sharing: Sharing::Shared { parent: None, transitions: FxHashMap::default() },
        }
    }

    /// A shape like this one, which shares its list of properties.
    fn derive(&self, sharing: Sharing) -> Shape {
        let properties = Rc::clone(&self.properties);
        Shape { properties, sharing, enumeration: None, instances_until_trimmed: 0, ..*self }
    }

    #[inline(always)]
    pub fn find(&self, key: PropertyKey) -> Option<Entry> {
        self.properties.borrow().find(key, self.prefix)
    }

    /// Where every object of this shape has the key as plain data.
    #[inline]
    pub fn plain_slot(&self, key: PropertyKey) -> Option<Slot> {
        let entry = self.is_shared().then(|| self.find(key))??;
        entry.attributes.is_within(Attributes::DEFAULT).then_some(entry.slot)
    }

    pub fn entries(&self) -> Vec<Entry> {
        self.properties.borrow().iter(self.prefix).collect()
    }

    /// A property of a shared shape, by its place in their order.
    #[inline]
    pub(crate) fn entry_at(&self, position: u32) -> Entry {
        self.properties.borrow().at(position as usize).expect("a shared shape has lost no property")
    }

    /// The keys that `for-in` visits.
    pub(crate) fn enumerable_keys(&self) -> Vec<PropertyKey> {
        let properties = self.properties.borrow();
        let enumerable = properties
            .iter(self.prefix)
            .filter(|entry| entry.attributes.has(Attributes::ENUMERABLE) && !entry.key.is_symbol());
        enumerable.map(|entry| entry.key).collect()
    }

    #[inline]
    pub fn is_shared(&self) -> bool {
        matches!(self.sharing, Sharing::Shared { .. })
    }

    pub fn is_retired(&self) -> bool {
        matches!(self.sharing, Sharing::Retired)
    }

    #[inline]
    pub(crate) fn watched(&mut self) -> Option<&mut Watched> {
        match &mut self.sharing {
            Sharing::Unique { watched, .. } => watched.as_deref_mut(),
            _ => None,
        }
    }

    /// The root shapes of the objects whose prototype has this shape.
    #[inline]
    pub(crate) fn roots(&self) -> &[ShapeId] {
        match &self.sharing {
            Sharing::Unique { watched: Some(watched), .. } => &watched.roots,
            _ => &[],
        }
    }

    #[inline]
    pub fn is_watched(&self) -> bool {
        matches!(self.sharing, Sharing::Unique { watched: Some(_), .. })
    }

    /// The size of an object of this shape.
    pub fn object_size(&self) -> u32 {
        self.class.inline_slot(self.inline_capacity)
    }

    /// Appends a property to a shape that no object has yet, or to a unique one.
    pub(crate) fn append(&mut self, key: PropertyKey, attributes: Attributes) -> Slot {
        if self.properties.borrow().len() != self.prefix {
            // A sibling has continued the shared list.
            self.unshare_properties();
        }
        self.has_only_default_names &= attributes == Attributes::DEFAULT && !key.is_symbol();
        let mut properties = self.properties.borrow_mut();
        let free_slot = properties.take_free_slot();
        self.slot_count += u32::from(free_slot.is_none());
        let slot = free_slot.unwrap_or_else(|| self.last_slot());
        properties.push(Entry { key, attributes, slot });
        self.prefix = properties.len();
        slot
    }

    /// In a shared shape, this is the slot of the last property.
    #[inline]
    pub(crate) fn last_slot(&self) -> Slot {
        match (self.slot_count - 1).checked_sub(self.inline_capacity) {
            None => Slot::Inline(self.class.inline_slot(self.slot_count - 1) as u16),
            Some(index) => Slot::Overflow(index),
        }
    }

    fn unshare_properties(&mut self) {
        let copy = self.properties.borrow().copy(self.prefix);
        self.properties = Rc::new(RefCell::new(copy));
    }

    /// Changes a property of a unique shape.
    pub(crate) fn set_attributes(&mut self, key: PropertyKey, attributes: Attributes) {
        debug_assert!(!self.is_shared());
        if let Some(entry) = self.properties.borrow_mut().find_mut(key) {
            entry.attributes = attributes;
        }
    }

    /// Removes a property from a unique shape.
    pub(crate) fn remove(&mut self, key: PropertyKey) {
        debug_assert!(!self.is_shared());
        let mut properties = self.properties.borrow_mut();
        properties.remove(key);
        self.prefix = properties.len();
    }

    fn last_entry(&self) -> Option<Entry> {
        self.properties.borrow().iter(self.prefix).next_back()
    }
}

#[allow(unsafe_code)]
// SAFETY: the keys that it does not trace itself are traced by its parent, and its transitions are weak.
unsafe impl Trace for Shape {
    fn trace(&self, tracer: &mut Tracer) {
        self.prototype.trace(tracer);
        self.enumeration.trace(tracer);
        tracer.owns(Shapes::FOOTPRINT);
        match &self.sharing {
            Sharing::Shared { parent, .. } => {
                // The parents trace the other keys.
                parent.trace(tracer);
                self.last_entry().map(|entry| entry.key).trace(tracer);
            }
            Sharing::Unique { watched, .. } => {
                self.properties.borrow().trace_keys(tracer);
                if let Some(watched) = watched {
                    watched.watch.trace(tracer);
                    watched.roots.trace(tracer);
                    watched.constructed_root.trace(tracer);
                }
            }
            Sharing::Retired => {}
        }
    }
}
