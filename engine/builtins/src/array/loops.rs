//! `forEach` and its kin as loops in JavaScript, which the optimizer can compile together with
//! their callbacks, and deoptimize in the middle as it does any function.
//!
//! They serve only arrays with the standard prototype and species, and callbacks that are closures
//! and get no `this`. `callbacks.rs` has the general form of each method.

use birdstrike_base::builtin::Builtin;
use birdstrike_runtime::{Call, JsResult, LIBRARY_SCRIPT, NativeSpec, Object, Value, Vm};

use super::callbacks::{self, EMPTY_REDUCE};
use crate::list::{ArrayLike, define_element};
use crate::operations::require_object;

/// The parts in which the loops differ. A loop gets the callback, whether the method had a second
/// argument, and that argument.
pub struct Loop {
    pub name: &'static str,
    general: birdstrike_runtime::NativeFunction,
    pub max_arguments: u8,
    indices: &'static str,
    read: &'static str,
    start: &'static str,
    /// Runs for each `value`, with its index `k`.
    step: &'static str,
    end: &'static str,
}

const ASCENDING: &str = "let k = 0; k < length; k++";
const DESCENDING: &str = "let k = length - 1; k >= 0; k--";

const EVERY_INDEX: &str = "const value = this[k];";
/// Only a plain array lets no program see that an element is read before it is looked for.
const SKIPPING_HOLES: &str = "let value;
    if (isPlain(this)) {
        value = this[k];
        if (value === void 0 && !has(this, k)) continue;
    } else if (has(this, k)) value = this[k];
    else continue;";

pub const FOR_EACH: Loop = Loop {
    name: "forEach",
    general: callbacks::for_each::<ArrayLike>,
    max_arguments: 1,
    indices: ASCENDING,
    read: SKIPPING_HOLES,
    start: "",
    step: "callback(value, k, this);",
    end: "",
};

pub const MAP: Loop = Loop {
    name: "map",
    general: callbacks::map,
    start: "const result = [];",
    step: "const mapped = callback(value, k, this);
        if (isPlain(result)) result[k] = mapped; else define(result, k, mapped);",
    end: "if (result.length !== length) result.length = length; return result;",
    ..FOR_EACH
};

pub const FILTER: Loop = Loop {
    name: "filter",
    general: callbacks::filter,
    start: "const result = [];",
    step: "if (!callback(value, k, this)) continue;
        if (isPlain(result)) result[result.length] = value; else define(result, result.length, value);",
    end: "return result;",
    ..FOR_EACH
};

pub const SOME: Loop = Loop {
    name: "some",
    general: callbacks::some::<ArrayLike>,
    step: "if (callback(value, k, this)) return true;",
    end: "return false;",
    ..FOR_EACH
};

pub const EVERY: Loop = Loop {
    name: "every",
    general: callbacks::every::<ArrayLike>,
    step: "if (!callback(value, k, this)) return false;",
    end: "return true;",
    ..FOR_EACH
};

pub const REDUCE: Loop = Loop {
    name: "reduce",
    general: callbacks::reduce::<ArrayLike>,
    max_arguments: 2,
    step: "second = hasSecond ? callback(second, value, k, this) : value; hasSecond = true;",
    end: "return hasSecond ? second : failEmpty();",
    ..FOR_EACH
};

pub const REDUCE_RIGHT: Loop = Loop {
    name: "reduceRight",
    general: callbacks::reduce_right::<ArrayLike>,
    indices: DESCENDING,
    ..REDUCE
};

pub const FIND: Loop = Loop {
    name: "find",
    general: callbacks::find::<ArrayLike>,
    read: EVERY_INDEX,
    step: "if (callback(value, k, this)) return value;",
    ..FOR_EACH
};

pub const FIND_INDEX: Loop = Loop {
    name: "findIndex",
    general: callbacks::find_index::<ArrayLike>,
    step: "if (callback(value, k, this)) return k;",
    end: "return -1;",
    ..FIND
};

pub const FIND_LAST: Loop = Loop {
    name: "findLast",
    general: callbacks::find_last::<ArrayLike>,
    indices: DESCENDING,
    ..FIND
};

pub const FIND_LAST_INDEX: Loop = Loop {
    name: "findLastIndex",
    general: callbacks::find_last_index::<ArrayLike>,
    indices: DESCENDING,
    ..FIND_INDEX
};

/// The row of a method that has one of the loops above.
macro_rules! looping {
    ($name:ident) => {
        $crate::declare::known(
            loops::$name.name,
            1,
            |vm, call| loops::$name.run(vm, call),
            Builtin::ArrayLoop(loops::$name.max_arguments),
        )
    };
}
pub(super) use looping;

/// Unlike an operator, a call that has never run is left out of optimized code.
static HELPERS: [NativeSpec; 4] = [
    NativeSpec::new("isPlain", 1, |vm, call| {
        Ok(call.argument(0).as_object().is_some_and(|array| array.is_plain_array(vm)).into())
    })
    .known_as(Builtin::ArrayIsPlain),
    NativeSpec::new("has", 2, |vm, call| {
        let (array, key) =
            (require_object(vm, call.argument(0))?, vm.to_property_key(call.argument(1))?);
        array.has_property(vm, key).map(Value::from)
    }),
    NativeSpec::new("define", 3, |vm, call| {
        let (array, index) =
            (require_object(vm, call.argument(0))?, vm.to_length(call.argument(1))?);
        define_element(vm, array, index, call.argument(2)).map(|()| Value::UNDEFINED)
    }),
    NativeSpec::new("failEmpty", 0, |vm, _| Err(vm.type_error(EMPTY_REDUCE))),
];

impl Loop {
    pub fn run(&self, vm: &mut Vm, call: Call) -> JsResult<Value> {
        let (callback, count) = (call.argument(0), call.arguments.len());
        if count <= usize::from(self.max_arguments)
            && let Some(copy) =
                vm.choose_loop(call.callee, call.this, callback, |vm| self.compile(vm))?
        {
            return vm.call(
                copy.into(),
                call.this,
                &[callback, (count > 1).into(), call.argument(1)],
            );
        }
        (self.general)(vm, call)
    }

    fn compile(&self, vm: &mut Vm) -> JsResult<Object> {
        let Loop { name, indices, read, start, step, end, .. } = self;
        let source = format!(
            "'use strict';
            (isPlain, has, define, failEmpty) => function {name}(callback, hasSecond, second) {{
                const length = this.length;
                {start}
                for ({indices}) {{ {read} {step} }}
                {end}
            }};"
        );
        let maker = vm.load_script(LIBRARY_SCRIPT, &source)?;
        let helpers = HELPERS.each_ref().map(|spec| vm.new_native(spec).into());
        let original = vm.call(maker, Value::UNDEFINED, &helpers)?;
        require_object(vm, original)
    }
}
