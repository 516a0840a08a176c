//! The loops, written in JavaScript, that `forEach` and its kin run for a callback that is in use.
//!
//! Each callback gets a copy of the loop, with feedback of its own, so the copy knows its callee
//! and the elements that it meets. Once a copy exists, every tier runs it for every usual array:
//! the method calls it, and optimized code may call or inline it in place of the method. So all
//! tiers count the same steps.

use std::rc::Rc;

use birdstrike_base::layout::Class;

use crate::heap::{Field, Gc, Trace};
use crate::{FunctionInfo, JsResult, Object, Protector, Value, Vm, WeakTable};

/// The name of the script in which a loop is written.
pub const LIBRARY_SCRIPT: &str = "<library>";

/// A callback that has had fewer elements is not worth a copy.
const MIN_ELEMENTS: u32 = 16;

/// The data of one method.
#[derive(Trace)]
struct Loops {
    original: Field<Option<Object>>,
    /// By the callback's function: its copy, or how many elements it has had.
    copies: Gc<WeakTable>,
}

impl Object {
    /// The loop that this method runs for closures of the function, if it has one yet.
    pub fn loop_for(self, callback: Gc<FunctionInfo>) -> Option<Object> {
        Gc::<Loops>::of(self.native_data())?.copies.get(callback.into())?.as_object()
    }
}

impl Vm {
    /// The loop that the method is to run for this call, if any. `compile` gives the original.
    pub fn choose_loop(
        &mut self,
        method: Object,
        array: Value,
        callback: Value,
        compile: impl FnOnce(&mut Vm) -> JsResult<Object>,
    ) -> JsResult<Option<Object>> {
        let is_usual = |&array: &Object| {
            array.class() == Class::Array && self.is_protected(Protector::ArraySpecies, array)
        };
        let (array, callback) = (
            array.as_object().filter(is_usual),
            callback.as_object().and_then(Object::function_info),
        );
        let (Some(array), Some(callback)) = (array, callback) else { return Ok(None) };
        let loops = Gc::<Loops>::of(method.native_data()).unwrap_or_else(|| {
            let loops = Loops { original: Field::new(None), copies: WeakTable::new(self) };
            let loops = Gc::new(&mut self.heap, loops);
            method.set_internal(super::closure::CONTEXT, loops.into());
            loops
        });
        let known = loops.copies.get(callback.into()).unwrap_or(Value::int(0));
        let Some(earlier) = known.as_int() else { return Ok(known.as_object()) };
        let elements = array.length().saturating_add(earlier as u32);
        if elements < MIN_ELEMENTS {
            loops.copies.insert(self, callback.into(), elements.into());
            return Ok(None);
        }
        let original = loops.original.get().map_or_else(|| compile(self), Ok)?;
        loops.original.set(Some(original));
        let (function, context) = original.closure_parts().expect("the loop is a closure");
        let function = FunctionInfo::new(self, Rc::clone(&function.code));
        let copy = self.new_closure(function, context);
        loops.copies.insert(self, callback.into(), copy.into());
        Ok(Some(copy))
    }
}
