//! Arguments objects. A mapped element holds the index of the context slot that has its value.

use birdstrike_base::layout::storage::CONTEXT_SLOTS;
use birdstrike_base::layout::{Class, ElementKind, ShapeId};
use birdstrike_bytecode::FunctionCode;

use super::elements::dense_storage;
use crate::heap::Storage;
use crate::{ArraySite, Attributes, Intrinsic, Object, Property, Value, Vm};

impl Vm {
    /// The shape of a new arguments object, whose inline slots are `length`, `callee` and
    /// `Symbol.iterator`.
    pub fn arguments_shape(&mut self, strict: bool) -> ShapeId {
        if self.realm.common_shapes.arguments[usize::from(strict)] == ShapeId::NONE {
            let prototype = self.intrinsic(Intrinsic::ObjectPrototype);
            let root = self.root_shape(Some(prototype), Class::Arguments, 3);
            let with_length =
                self.shapes.transition(&mut self.heap, root, self.names.length, Attributes::HIDDEN);
            let attributes = if strict { Attributes::ACCESSOR } else { Attributes::HIDDEN };
            let with_callee =
                self.shapes.transition(&mut self.heap, with_length, self.names.callee, attributes);
            self.realm.common_shapes.arguments[usize::from(strict)] = self.shapes.transition(
                &mut self.heap,
                with_callee,
                self.symbols.iterator,
                Attributes::HIDDEN,
            );
        }
        self.realm.common_shapes.arguments[usize::from(strict)]
    }

    /// What the `callee` slot of a strict function's arguments object holds.
    pub fn strict_callee(&mut self) -> Value {
        if self.realm.strict_callee.is_undefined() {
            let thrower = self.intrinsic(Intrinsic::ThrowTypeError).into();
            self.realm.strict_callee =
                Property::accessor(self, thrower, thrower, Attributes::NONE).stored;
        }
        self.realm.strict_callee
    }

    pub fn new_arguments(&mut self, callee: Value, strict: bool, values: &[Value]) -> Object {
        let shape = self.arguments_shape(strict);
        let (length, callee) =
            (values.len() as u32, if strict { self.strict_callee() } else { callee });
        let iterator = self.intrinsic(Intrinsic::ArrayValues).into();
        let arguments =
            Object::allocate_as(self, Class::Arguments, shape, &[length.into(), callee, iterator]);
        let elements = dense_storage(self, ElementKind::Plain, length, values.iter().copied());
        arguments.set_elements(ElementKind::Plain, elements);
        arguments
    }

    /// The arguments beyond a function's parameters. The array's kind is always the same, so that
    /// optimized code needs no guess to make it.
    pub fn new_rest_array(&mut self, code: &FunctionCode, arguments: &[Value]) -> Object {
        let rest = arguments.get(code.parameter_count.into()..).unwrap_or_default();
        let (count, values) = (rest.len() as u32, rest.iter().copied());
        let (shape, kind) = (self.array_shape(), ElementKind::PackedAny);
        let array = Object::allocate_as(self, Class::Array, shape, &[]);
        array.set_elements(kind, dense_storage(self, kind, count, values));
        array.set_length(count);
        array.set_array_site(ArraySite::NONE.0);
        array
    }
}

impl Object {
    /// Aliases element i of a new arguments object with context slot `slots[i]`, unless negative.
    pub(crate) fn map_arguments(self, vm: &mut Vm, context: Value, slots: &[Value]) {
        self.set_internal(0, context);
        let sparse = self.make_sparse(vm);
        for (property, &slot) in sparse.0.borrow_mut().values_mut().zip(slots) {
            if slot.as_int().is_some_and(|slot| slot >= 0) {
                *property = Property::data(slot, Attributes::DEFAULT.with(Attributes::INDIRECT));
            }
        }
    }

    fn mapped_slot(self, stored: Property) -> Option<(Storage, u32)> {
        if !stored.attributes.has(Attributes::INDIRECT) {
            return None;
        }
        Some((Storage::of(self.internal(0))?, CONTEXT_SLOTS + stored.stored.as_int()? as u32))
    }

    pub(super) fn read_mapped(self, stored: Property) -> Property {
        self.mapped_slot(stored).map_or(stored, |(context, slot)| {
            Property::data(context.get(slot), stored.attributes.visible())
        })
    }

    /// What to store in place of `current` so that the element becomes `new`.
    pub(super) fn write_mapped(self, current: Option<Property>, new: Property) -> Property {
        if let Some(current) = current
            && let Some((context, slot)) = self.mapped_slot(current)
            && let Some(value) = new.value()
        {
            context.set(slot, value);
            if new.is_writable() {
                return Property::data(current.stored, new.attributes.with(Attributes::INDIRECT));
            }
        }
        new
    }
}
