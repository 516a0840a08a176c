//! `Function`.

use birdstrike_base::builtin::Builtin;
use birdstrike_base::touch::TouchKind;
use birdstrike_bytecode::CoroutineKind;
use birdstrike_runtime::{
    Attributes, Call, Intrinsic, JsResult, NativeSpec, Object, Property, Units, Value, Vm,
};

use crate::declare::{ClassSpec, Member, known, method};
use crate::operations::require_function;
use crate::text::Builder;

pub static CLASS: ClassSpec = ClassSpec::new(
    NativeSpec::new("Function", 1, |vm, call| create_dynamic(vm, call, None)),
    (Intrinsic::Function, Intrinsic::FunctionPrototype),
)
.exotic(new_prototype)
.members(&[
    known("apply", 2, apply, Builtin::FunctionApply),
    method("bind", 1, bind),
    known("call", 1, call, Builtin::FunctionCall),
    method("toString", 0, to_string),
    Member::MethodWith(
        NativeSpec::new("[Symbol.hasInstance]", 1, has_instance)
            .known_as(Builtin::FunctionHasInstance),
        Attributes::NONE,
    ),
    Member::Custom("arguments", restricted_property),
    Member::Custom("caller", restricted_property),
]);

pub static EVAL: NativeSpec =
    NativeSpec::new("eval", 1, |vm, call| vm.indirect_eval(call.argument(0)));

fn new_prototype(vm: &mut Vm, parent: Object) -> Object {
    static SPEC: NativeSpec = NativeSpec::new("", 0, |_, _| Ok(Value::UNDEFINED));
    let prototype = vm.new_function_prototype(&SPEC, parent);
    let name = vm.intern_text("");
    set_length_and_name(vm, prototype, Value::int(0), name.into(), Attributes::CONFIGURABLE);
    prototype
}

fn set_length_and_name(
    vm: &mut Vm,
    function: Object,
    length: Value,
    name: Value,
    attributes: Attributes,
) {
    function.put(vm, vm.names.length, Property::data(length, attributes));
    function.put(vm, vm.names.name, Property::data(name, attributes));
}

fn restricted_property(vm: &mut Vm) -> Property {
    let thrower = vm.intrinsic(Intrinsic::ThrowTypeError).into();
    Property::accessor(vm, thrower, thrower, Attributes::CONFIGURABLE)
}

pub fn new_throw_type_error(vm: &mut Vm) -> Object {
    static SPEC: NativeSpec = NativeSpec::new("", 0, throw_type_error);
    let (thrower, name) = (vm.new_native(&SPEC), vm.intern_text(""));
    set_length_and_name(vm, thrower, Value::int(0), name.into(), Attributes::NONE);
    thrower.prevent_extensions(vm).expect("ordinary objects do not throw");
    thrower
}

fn throw_type_error(vm: &mut Vm, call: Call) -> JsResult<Value> {
    // Old programs expect that reading `arguments` or `caller` of a sloppy function does not throw.
    let function = call.this.as_object().and_then(Object::function_info);
    if function.is_some_and(|function| function.is_constructor() && !function.code.strict) {
        vm.touch(TouchKind::FunctionArguments);
        return Ok(Value::UNDEFINED);
    }
    Err(vm.type_error("Cannot access 'arguments', 'callee' or 'caller' here"))
}

/// The standard's CreateDynamicFunction.
pub fn create_dynamic(vm: &mut Vm, call: Call, kind: Option<CoroutineKind>) -> JsResult<Value> {
    let mut parameters = Builder::new();
    let mut body = vm.intern_text("");
    for (index, &argument) in call.arguments.iter().enumerate() {
        // What looked like the body was a parameter.
        parameters.push_ascii(vm, if index > 1 { "," } else { "" })?;
        parameters.push(vm, body)?;
        body = vm.to_string(argument)?;
    }
    let parameters = vm.string_from_units(parameters.units())?;
    let function = vm.new_dynamic_function(kind, parameters, body)?;
    if let Some(new_target) = call.new_target {
        let prototype =
            vm.prototype_from_constructor(new_target, Intrinsic::prototype_of_functions(kind))?;
        function.set_prototype_of(vm, Some(prototype))?;
    }
    Ok(function.into())
}

fn apply(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let function = require_function(vm, call.this)?;
    if call.argument(1).is_nullish() {
        return vm.call(function, call.argument(0), &[]);
    }
    vm.with_arguments(call.argument(1), |vm, arguments| {
        vm.call(function, call.argument(0), arguments)
    })
}

fn call(vm: &mut Vm, call: Call) -> JsResult<Value> {
    vm.call(call.this, call.argument(0), call.rest(1))
}

fn has_instance(vm: &mut Vm, call: Call) -> JsResult<Value> {
    vm.ordinary_has_instance(call.this, call.argument(0)).map(Value::from)
}

fn bind(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let Some(target) = call.this.as_function() else {
        return Err(vm.not_a(call.this, "a function"));
    };
    let bound = vm.new_bound_function(target, call.argument(0), call.rest(1))?;
    let mut length = 0.0;
    if target.has_own_property(vm, vm.names.length)? {
        let target_length = vm.get(call.this, vm.names.length)?;
        if target_length.is_number() {
            length = (vm.to_integer(target_length)? - call.rest(1).len() as f64).max(0.0);
        }
    }
    let target_name = vm.get(call.this, vm.names.name)?.as_string();
    let prefix = vm.static_key("bound ").to_string(vm);
    let name = target_name.map_or(Ok(prefix), |name| vm.concat(prefix, name))?;
    set_length_and_name(vm, bound, length.into(), name.into(), Attributes::CONFIGURABLE);
    Ok(bound.into())
}

fn to_string(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let Some(function) = call.this.as_function() else {
        return Err(vm.not_a(call.this, "a function"));
    };
    if let Some(info) = function.function_info() {
        let units = info.code.source.code_units(info.code.span.clone());
        if vm.options.function_text_is_open {
            vm.touch(TouchKind::FunctionText);
        }
        return vm.string_from_units(Units::Utf16(&units)).map(Value::from);
    }
    vm.touch(TouchKind::NativeFunctionText);
    // The text must parse, which a name such as `get $&` would not.
    let is_spellable = |c: char| c.is_ascii_alphanumeric() || " $_.[]".contains(c);
    let name =
        function.function_name().filter(|name| name.chars().all(is_spellable)).unwrap_or_default();
    Ok(vm.string(&format!("function {name}() {{ [native code] }}")).into())
}
