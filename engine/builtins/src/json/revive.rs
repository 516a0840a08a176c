//! The walk that `JSON.parse` makes for a reviver.

use birdstrike_runtime::{
    Attributes, Descriptor, JsResult, JsString, Object, PropertyKey, Value, Vm,
};

use super::new_root;
use super::parse::Record;
use crate::object::enumerable_keys;

pub fn revive(vm: &mut Vm, text: JsString, record: &Record, reviver: Object) -> JsResult<Value> {
    // The reviver may unlink what the records still compare with.
    let (keys, values) = record.cells();
    let _rooted = (vm.root(keys), vm.root(values));
    let root = new_root(vm, record.value)?;
    Reviver { text, function: reviver.into() }.internalize(vm, root, vm.names.empty, Some(record))
}

struct Reviver {
    text: JsString,
    function: Value,
}

impl Reviver {
    /// The standard's InternalizeJSONProperty.
    fn internalize(
        &self,
        vm: &mut Vm,
        holder: Object,
        key: PropertyKey,
        record: Option<&Record>,
    ) -> JsResult<Value> {
        vm.check_stack()?;
        vm.step()?;
        let (value, context) = (vm.get(holder.into(), key)?, vm.new_object());
        let record = record.filter(|record| vm.same_value(record.value, value));
        if let Some(object) = value.as_object() {
            let visit = |vm: &mut Vm, key| {
                self.replace(vm, object, key, record.and_then(|record| record.parts.get(&key)))
            };
            if vm.is_array(value)? {
                for index in 0..vm.length_of_array_like(object)? {
                    let key = vm.index_key(index);
                    visit(vm, key)?;
                }
            } else {
                enumerable_keys(vm, object)?.iter().try_for_each(|key| visit(vm, key))?;
            }
        } else if let Some(Record { source, .. }) = record {
            let (name, source) =
                (vm.key("source"), vm.substring(self.text, source.start as u32, source.end as u32));
            vm.create_data_property(context, name, source.into())?;
        }
        let name = key.to_string(vm);
        vm.call(self.function, holder.into(), &[name.into(), value, context.into()])
    }

    fn replace(
        &self,
        vm: &mut Vm,
        holder: Object,
        key: PropertyKey,
        record: Option<&Record>,
    ) -> JsResult<()> {
        match self.internalize(vm, holder, key, record)? {
            Value::UNDEFINED => holder.delete(vm, key),
            value => {
                holder.define_own_property(vm, key, Descriptor::data(value, Attributes::DEFAULT))
            }
        }
        .map(drop)
    }
}
