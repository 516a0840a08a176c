//! Module namespace objects.
//!
//! Each is a proxy, so no other part of the engine knows of them. Its target is sealed and has one
//! property for each export, which the traps bring up to date before they use it.

use birdstrike_base::layout::Class;
use birdstrike_base::layout::storage::CONTEXT_SLOTS;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Record;
use super::link::Resolution;
use crate::function::context_at;
use crate::heap::{Gc, Trace};
use crate::{
    Attributes, Call, Descriptor, Intrinsic, JsResult, NativeSpec, Object, Property, PropertyKey,
    Value, Vm,
};

const EXPORT: Attributes = Attributes::WRITABLE.with(Attributes::ENUMERABLE);

/// The data of the traps. The modules keep the cells alive.
#[derive(Default, Trace)]
struct Exports {
    keys: Vec<PropertyKey>,
    bindings: FxHashMap<PropertyKey, Resolution>,
}

static TRAPS: [NativeSpec; 5] = [
    NativeSpec::new("get", 0, |vm, call| {
        Ok(current(vm, call)?.map_or(Value::UNDEFINED, |it| it.stored))
    }),
    NativeSpec::new("set", 0, |_, _| Ok(Value::FALSE)),
    NativeSpec::new("getOwnPropertyDescriptor", 0, describe),
    NativeSpec::new("defineProperty", 0, define),
    NativeSpec::new("ownKeys", 0, own_keys),
];

impl Gc<Record> {
    /// The standard's GetModuleNamespace.
    pub(super) fn namespace(self, vm: &mut Vm) -> JsResult<Object> {
        if let Some(&namespace) = self.namespace.get() {
            return Ok(namespace);
        }
        let mut names = self.exported_names();
        names.sort_by(|left, right| left.encode_utf16().cmp(right.encode_utf16()));
        names.dedup();
        let [target, handler] = [(); 2].map(|()| vm.new_object_of(Class::Object, None));
        let mut exports = Exports::default();
        for name in names {
            let resolution = self.resolve(vm, &name, &mut FxHashSet::default())?;
            if let Resolution::Cell(_) | Resolution::Namespace(_) = resolution {
                let key = vm.key(&name);
                target.put(vm, key, Property::data(Value::UNDEFINED, EXPORT));
                exports.keys.push(key);
                exports.bindings.insert(key, resolution);
            }
        }
        let tag = Property::data(vm.intern_text("Module").into(), Attributes::NONE);
        target.put(vm, vm.symbols.to_string_tag, tag);
        exports.keys.push(vm.symbols.to_string_tag);
        target.prevent_extensions(vm)?;

        let exports = Gc::new(&mut vm.heap, exports);
        for spec in &TRAPS {
            let (key, trap) = (vm.key(spec.name), vm.new_native_closure(spec, exports.into()));
            handler.put(vm, key, Property::data(trap.into(), Attributes::DEFAULT));
        }
        let proxy = vm.intrinsic(Intrinsic::Proxy).into();
        let namespace = vm.construct(proxy, &[target.into(), handler.into()], proxy)?;
        Ok(*self.namespace.get_or_init(|| namespace.as_object().expect("a proxy")))
    }
}

fn exports(call: Call) -> Gc<Exports> {
    Gc::of(call.callee.native_data()).expect("the trap has its exports")
}

/// The property that a trap is asked about. Throws if its binding is not initialized.
fn current(vm: &mut Vm, call: Call) -> JsResult<Option<Property>> {
    let target = call.argument(0).as_object().expect("a trap gets the target");
    let key = vm.to_property_key(call.argument(1))?;
    let value = match exports(call).bindings.get(&key) {
        Some(&Resolution::Cell(cell)) => context_at(cell, 0).get(CONTEXT_SLOTS),
        Some(&Resolution::Namespace(record)) => record.namespace(vm)?.into(),
        _ => return Ok(target.own_property(vm, key)),
    };
    if value.is_hole() {
        return Err(vm.uninitialized_error(&key.to_text()));
    }
    target.put(vm, key, Property::data(value, EXPORT));
    Ok(Some(Property::data(value, EXPORT)))
}

fn describe(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let Some(property) = current(vm, call)? else { return Ok(Value::UNDEFINED) };
    let descriptor = vm.new_object_of(Class::Object, None);
    for (key, value) in [
        (vm.names.value, property.stored),
        (vm.names.writable, property.is_writable().into()),
        (vm.names.enumerable, property.is_enumerable().into()),
    ] {
        descriptor.put(vm, key, Property::data(value, Attributes::DEFAULT));
    }
    Ok(descriptor.into())
}

/// Allows only what changes nothing.
fn define(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let Some(property) = current(vm, call)? else { return Ok(Value::FALSE) };
    let given = call.argument(2).as_object().expect("a trap gets a descriptor");
    let names = &vm.names;
    let [value, get, set, writable, enumerable, configurable] =
        [names.value, names.get, names.set, names.writable, names.enumerable, names.configurable]
            .map(|key| given.own_property(vm, key).map(|field| field.stored));
    let [writable, enumerable, configurable] =
        [writable, enumerable, configurable].map(|flag| flag.map(Value::is_truthy));
    let descriptor = Descriptor { value, writable, get, set, enumerable, configurable };
    let is_same = writable != Some(!property.is_writable())
        && value.is_none_or(|value| vm.same_value(value, property.stored));
    Ok((is_same && descriptor.may_replace(vm, property)).into())
}

fn own_keys(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let keys: Vec<_> = exports(call).keys.iter().map(|key| key.to_value(vm)).collect();
    Ok(vm.new_array(&keys).into())
}
