//! A function's feedback slots, and how the lower tiers fill them.

use std::cell::Cell;

use birdstrike_base::builtin::Builtin;
use birdstrike_base::feedback::{ElementFeedback, KindSet, MAX_POLYMORPHISM, TypeFeedback};
use birdstrike_base::layout::{Class, ElementKind, ShapeId};
use birdstrike_bytecode::{ConstantIndex, SlotLayout};

use crate::cache::{ElementSite, PropertyCache};
use crate::globals::GlobalCache;
use crate::heap::{Field, Trace};
use crate::{
    ArraySite, Attributes, FieldCache, JsBigInt, Object, Property, PropertyKey, SpreadFeedback,
    Value, Vm,
};

#[derive(Trace)]
pub struct Feedback {
    pub types: Box<[Cell<TypeFeedback>]>,
    pub elements: Box<[ElementSite]>,
    pub properties: Box<[PropertyCache]>,
    pub globals: Box<[GlobalCache]>,
    pub calls: Box<[CallFeedback]>,
    pub objects: Box<[ObjectSite]>,
    pub arrays: Box<[ArraySite]>,
    pub fields: Box<[FieldCache]>,
}

impl Feedback {
    pub(crate) fn new(vm: &mut Vm, slots: &SlotLayout, constants: &[Value]) -> Feedback {
        let arrays = (0..slots.arrays).map(|_| vm.new_array_site()).collect();
        let mut key = |name: &ConstantIndex| {
            vm.name_key(constants[name.index()]).expect("names are strings or symbols")
        };
        Feedback {
            types: vec![Cell::default(); slots.types as usize].into(),
            elements: (0..slots.elements).map(|_| ElementSite::default()).collect(),
            properties: slots.properties.iter().map(|name| PropertyCache::new(key(name))).collect(),
            globals: slots
                .globals
                .iter()
                .map(|name| GlobalCache { cell: Field::new(None), key: key(name) })
                .collect(),
            calls: (0..slots.calls).map(|_| CallFeedback::default()).collect(),
            objects: (slots.objects.iter())
                .map(|names| ObjectSite {
                    keys: names.iter().map(&mut key).collect(),
                    shape: Field::new(ShapeId::NONE),
                })
                .collect(),
            arrays,
            fields: (0..slots.fields).map(|_| FieldCache::default()).collect(),
        }
    }
}

impl Value {
    #[inline]
    pub(crate) fn type_feedback(self) -> TypeFeedback {
        match self.as_cell().map(|cell| cell.class()) {
            Some(class) if class >= Class::FIRST_OBJECT => TypeFeedback::OBJECT,
            Some(Class::String) => TypeFeedback::STRING,
            Some(_) => self.as_bigint().map_or(TypeFeedback::SYMBOL, JsBigInt::type_feedback),
            None if self.as_int().is_some() => TypeFeedback::INT32,
            None if self.is_number() => TypeFeedback::DOUBLE,
            None if self.is_nullish() => TypeFeedback::NULLISH,
            None => TypeFeedback::BOOLEAN,
        }
    }
}

impl Vm {
    #[inline]
    pub(crate) fn widen_types(&mut self, slot: &Cell<TypeFeedback>, seen: TypeFeedback) {
        let old = slot.get();
        if !seen.is_within(old) {
            self.events.widenings += u64::from(old != TypeFeedback::NONE);
            slot.set(old.with(seen));
        }
    }

    #[inline]
    pub(crate) fn widen_elements(&mut self, slot: &Cell<ElementFeedback>, seen: ElementFeedback) {
        let old = slot.get();
        if !old.contains(seen) {
            self.events.widenings += u64::from(old != ElementFeedback::default());
            slot.set(old.with(seen));
        }
    }
}

/// The functions that one site has called.
#[derive(Default, Trace)]
#[repr(C)]
pub struct CallFeedback {
    /// The callee for which nothing is left to record but the count.
    pub settled: Field<Option<Object>>,
    pub count: Cell<u32>,
    /// There were too many targets, or a callee that was no function.
    pub is_megamorphic: Cell<bool>,
    /// Bit i says that other closures of target i's function were called too.
    pub many_closures: Cell<u8>,
    pub targets: [Field<Option<Object>>; MAX_POLYMORPHISM],
    /// If the target is `call` or `apply`: its receiver, or the hole if there were several. For
    /// `super()`, likewise its `new.target`.
    pub applied: Field<Option<Value>>,
    /// If the target is `push` or `pop`.
    pub receiver_kinds: Cell<KindSet>,
    /// If the target is `Array`.
    pub array_site: Cell<ArraySite>,
    pub spread: Cell<SpreadFeedback>,
}

impl CallFeedback {
    #[inline]
    pub(crate) fn record(&self, vm: &mut Vm, callee: Value, this: Value) {
        self.count.set(self.count.get().wrapping_add(1));
        if self.settled.get().map(Value::from) != Some(callee) && !self.is_megamorphic.get() {
            self.record_target(vm, callee, this);
        }
    }

    #[inline]
    pub(crate) fn record_applied(&self, function: Value) {
        let is_same = function.as_function().is_some()
            && self.applied.get().is_none_or(|applied| applied == function);
        self.applied.set(Some(if is_same { function } else { Value::HOLE }));
    }

    fn record_target(&self, vm: &mut Vm, callee: Value, this: Value) {
        let Some(callee) = callee.as_function() else { return self.is_megamorphic.set(true) };
        let shares_code = |target: Object| {
            callee.function_info().is_some() && target.function_info() == callee.function_info()
        };
        let position = self.targets.iter().position(|target| {
            target.get().is_none_or(|target| target == callee || shares_code(target))
        });
        let Some(position) = position else {
            vm.events.widenings += 1;
            return self.is_megamorphic.set(true);
        };
        match self.targets[position].get() {
            Some(target) if target == callee => {}
            Some(_) => self.many_closures.set(self.many_closures.get() | 1 << position),
            None => {
                vm.events.widenings += u64::from(position > 0);
                self.targets[position].set(Some(callee));
            }
        }
        match callee.native_spec().and_then(|spec| spec.builtin) {
            Some(Builtin::FunctionCall | Builtin::FunctionApply) => self.record_applied(this),
            Some(Builtin::ArrayPush | Builtin::ArrayPop) => {
                let kind = this.as_cell().map_or(ElementKind::Sparse, |cell| cell.element_kind());
                self.receiver_kinds.set(self.receiver_kinds.get().with(kind));
            }
            Some(Builtin::ArrayConstructor) if self.array_site.get() == ArraySite::NONE => {
                self.array_site.set(vm.new_array_site());
            }
            // Only a target is traced, so only a target may be settled.
            _ => self.settled.set(self.targets[position].get()),
        }
    }
}

/// One object literal.
#[derive(Trace)]
pub struct ObjectSite {
    pub keys: Box<[PropertyKey]>,
    shape: Field<ShapeId>,
}

impl ObjectSite {
    /// The shape with as many of the keys as fit inline.
    #[inline]
    pub fn shape(&self, vm: &mut Vm) -> ShapeId {
        if self.shape.get() == ShapeId::NONE {
            self.shape.set(vm.literal_shape(&self.keys));
        }
        self.shape.get()
    }

    pub fn instantiate(&self, vm: &mut Vm, values: &[Value]) -> Object {
        let shape = self.shape(vm);
        let inline_count = vm.shapes[shape].slot_count as usize;
        let object = Object::allocate_as(vm, Class::Object, shape, &values[..inline_count]);
        for (&key, &value) in self.keys.iter().zip(values).skip(inline_count) {
            object.add_named(vm, key, Property::data(value, Attributes::DEFAULT));
        }
        object
    }
}
