//! The `[[OwnPropertyKeys]]` of proxies.

use rustc_hash::FxHashSet;

use super::Proxy;
use crate::{JsResult, PropertyKey, RootedVec, Value, Vm};

impl Proxy {
    pub(crate) fn own_keys(self, vm: &mut Vm) -> JsResult<RootedVec<PropertyKey>> {
        let (target, trap) = self.trap(vm, "ownKeys")?;
        let Some(trap) = trap else { return target.own_keys(vm) };
        let result = trap.call(vm, &[target.into()])?;
        let keys = read_keys(vm, result)?;
        let mut unchecked: FxHashSet<_> = keys.iter().collect();
        if unchecked.len() != keys.len() {
            return Err(vm.type_error("A proxy's 'ownKeys' trap gave a key twice"));
        }
        let is_extensible = target.is_extensible(vm)?;
        let mut holds = true;
        for key in target.own_keys_in_any_order(vm)?.iter() {
            let own = target.own_attributes(vm, key)?;
            let is_fixed = own.is_some_and(|own| !own.has(crate::Attributes::CONFIGURABLE));
            holds &= unchecked.remove(&key) || (is_extensible && !is_fixed);
        }
        trap.require(vm, holds && (is_extensible || unchecked.is_empty())).map(|()| keys)
    }
}

/// The standard's CreateListFromArrayLike, for property keys.
fn read_keys(vm: &mut Vm, list: Value) -> JsResult<RootedVec<PropertyKey>> {
    let object = list.as_object().ok_or_else(|| vm.not_a(list, "a list of keys"))?;
    let keys = vm.root(Vec::new());
    for index in 0..vm.length_of_array_like(object)? {
        let item = vm.get_index(object, index)?;
        keys.push(vm.name_key(item).ok_or_else(|| vm.not_a(item, "a string or a symbol"))?);
        vm.check_list_length(keys.len())?;
    }
    Ok(keys)
}
