//! Making objects, and finding the shapes that they start with.

use birdstrike_base::layout::{Class, ShapeId, flags};

use crate::shape::{Shape, filled_capacity};
use crate::{Attributes, Intrinsic, JsResult, Object, PropertyKey, Vm};

/// Inline slots for an object that starts empty, and will probably not stay so.
const DEFAULT_CAPACITY: u32 = 5;
/// A constructor's first instances get this many. Then the shapes keep what they used.
const TRIAL_CAPACITY: u32 = 21;
const TRIAL_INSTANCES: u8 = 8;
pub(super) const MAX_LITERAL_CAPACITY: u32 = 29;

impl Vm {
    /// The shape without properties for objects of this prototype, class and size.
    #[inline]
    pub(crate) fn root_shape(
        &mut self,
        prototype: Option<Object>,
        class: Class,
        capacity: u32,
    ) -> ShapeId {
        self.root_shape_with(prototype, class, capacity, true)
    }

    #[inline]
    pub(super) fn root_shape_with(
        &mut self,
        prototype: Option<Object>,
        class: Class,
        capacity: u32,
        extensible: bool,
    ) -> ShapeId {
        let capacity = filled_capacity(class, capacity);
        let roots = match prototype {
            Some(prototype) => self.shapes[prototype.shape()].roots(),
            None => &self.orphan_shapes,
        };
        let known = roots.iter().copied().find(|&root| {
            let shape = &self.shapes[root];
            (shape.class, shape.inline_capacity, shape.extensible) == (class, capacity, extensible)
        });
        known.unwrap_or_else(|| self.add_root_shape(prototype, class, capacity, extensible))
    }

    #[cold]
    fn add_root_shape(
        &mut self,
        prototype: Option<Object>,
        class: Class,
        capacity: u32,
        extensible: bool,
    ) -> ShapeId {
        let root = self.shapes.insert(&mut self.heap, Shape::root(prototype, class, capacity));
        self.shapes[root].extensible = extensible;
        match prototype {
            Some(prototype) => prototype.become_prototype(self).roots.push(root),
            None => self.orphan_shapes.push(root),
        }
        root
    }

    /// An empty object of a class other than the arrays' and functions'. Its internal fields are
    /// `undefined`.
    #[inline]
    pub fn new_object_of(&mut self, class: Class, prototype: Option<Object>) -> Object {
        assert!(
            !matches!(class, Class::Array | Class::TypedArray) && class < Class::FIRST_FUNCTION
        );
        let shape = self.root_shape(
            prototype,
            class,
            if class == Class::Object { DEFAULT_CAPACITY } else { 1 },
        );
        Object::allocate_as(self, class, shape, &[])
    }

    /// `{}`.
    pub fn new_object(&mut self) -> Object {
        let prototype = self.intrinsic(Intrinsic::ObjectPrototype);
        self.new_object_of(Class::Object, Some(prototype))
    }

    /// The shape of an object literal with the first of these keys: as many as fit inline.
    pub(crate) fn literal_shape(&mut self, keys: &[PropertyKey]) -> ShapeId {
        let prototype = self.intrinsic(Intrinsic::ObjectPrototype);
        let capacity = if keys.is_empty() {
            DEFAULT_CAPACITY
        } else {
            MAX_LITERAL_CAPACITY.min(keys.len() as u32)
        };
        let root = self.root_shape(Some(prototype), Class::Object, capacity);
        let inline_keys = keys.iter().take(capacity as usize);
        inline_keys.fold(root, |shape, &key| {
            self.shapes.transition(&mut self.heap, shape, key, Attributes::DEFAULT)
        })
    }

    /// The shape that `new` gives to objects with this prototype.
    #[inline]
    pub fn instance_shape(&mut self, prototype: Object) -> ShapeId {
        if let Some(root) = prototype.become_prototype(self).constructed_root {
            return root;
        }
        let mut shape = Shape::root(Some(prototype), Class::Object, TRIAL_CAPACITY);
        shape.instances_until_trimmed = TRIAL_INSTANCES;
        let root = self.shapes.insert(&mut self.heap, shape);
        prototype.become_prototype(self).constructed_root = Some(root);
        root
    }

    /// Likewise, with its inline slots settled, so that code can rely on its size.
    pub fn final_instance_shape(&mut self, prototype: Object) -> ShapeId {
        let root = self.instance_shape(prototype);
        if self.shapes[root].instances_until_trimmed > 0 {
            self.shapes.trim_instances(root);
        }
        root
    }

    /// The receiver of a call to a closure with `new`.
    pub(crate) fn new_instance(&mut self, new_target: Object) -> JsResult<Object> {
        let prototype = self.prototype_from_constructor(new_target, Intrinsic::ObjectPrototype)?;
        let root = self.instance_shape(prototype);
        match self.shapes[root].instances_until_trimmed {
            0 => {}
            1 => self.shapes.trim_instances(root),
            _ => self.shapes[root].instances_until_trimmed -= 1,
        }
        Ok(Object::allocate_as(self, Class::Object, root, &[]))
    }

    /// The standard's GetPrototypeFromConstructor.
    pub fn prototype_from_constructor(
        &mut self,
        constructor: Object,
        default: Intrinsic,
    ) -> JsResult<Object> {
        let prototype = self.get_of_constructor(constructor, self.names.prototype)?;
        prototype.as_object().map_or_else(|| self.intrinsic_for(constructor, default), Ok)
    }
}

impl Object {
    /// Marks an object of the standard library. Optimized code may rely on its properties.
    pub fn mark_builtin(self, vm: &mut Vm) {
        self.cell().set_flag(flags::OBJECT_IS_BUILTIN);
        self.become_watched(vm);
    }

    pub fn is_builtin(self) -> bool {
        self.cell().has_flag(flags::OBJECT_IS_BUILTIN)
    }
}
