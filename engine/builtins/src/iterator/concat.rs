//! `Iterator.concat`.

use std::cell::Cell;

use birdstrike_runtime::heap::{Field, Trace};
use birdstrike_runtime::{Call, IteratorRecord, JsResult, Value, Vm};

use super::helper::{Source, new_helper};
use crate::operations::require_object;

#[derive(Trace)]
struct Concat {
    iterables: Vec<Value>,
    /// The `Symbol.iterator` of each.
    methods: Vec<Value>,
    opened: Cell<usize>,
    current: Field<Option<IteratorRecord>>,
}

pub fn concat(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let methods = vm.root(Vec::new());
    for &iterable in call.arguments {
        require_object(vm, iterable)?;
        let method = vm.get_method(iterable, vm.symbols.iterator)?;
        methods.push(method.ok_or_else(|| vm.not_a(iterable, "iterable"))?);
    }
    let (iterables, methods) = (call.arguments.to_vec(), methods.iter().collect());
    new_helper(vm, Concat { iterables, methods, opened: Cell::new(0), current: Field::new(None) })
}

impl Source for Concat {
    fn step(&self, vm: &mut Vm) -> JsResult<Option<Value>> {
        loop {
            if let Some(current) = self.current.get()
                && let Some(value) = current.step_value(vm)?
            {
                return Ok(Some(value));
            }
            let index = self.opened.replace(self.opened.get() + 1);
            let Some(&iterable) = self.iterables.get(index) else { return Ok(None) };
            self.current.set(Some(vm.get_iterator_from_method(iterable, self.methods[index])?));
        }
    }

    fn close(&self, vm: &mut Vm) -> JsResult<()> {
        self.current.get().map_or(Ok(()), |current| current.close(vm))
    }
}
