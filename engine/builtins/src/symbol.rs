//! `Symbol`.

use birdstrike_base::layout::Class;
use birdstrike_runtime::{
    Attributes, Call, Intrinsic, JsResult, NativeSpec, Property, Symbol, Value, Vm,
};

use crate::declare::{ClassSpec, Member, getter, method};
use crate::operations::{optional, unwrap_primitive};

macro_rules! well_known {
    ($name:literal) => {
        Member::Custom($name, |vm| well_known(vm, $name))
    };
}

pub static CLASS: ClassSpec = ClassSpec::new(
    NativeSpec::new("Symbol", 0, constructor),
    (Intrinsic::Symbol, Intrinsic::SymbolPrototype),
)
.statics(&[
    method("for", 1, symbol_for),
    method("keyFor", 1, key_for),
    well_known!("asyncDispose"),
    well_known!("asyncIterator"),
    well_known!("dispose"),
    well_known!("hasInstance"),
    well_known!("isConcatSpreadable"),
    well_known!("iterator"),
    well_known!("match"),
    well_known!("matchAll"),
    well_known!("replace"),
    well_known!("search"),
    well_known!("species"),
    well_known!("split"),
    well_known!("toPrimitive"),
    well_known!("toStringTag"),
    well_known!("unscopables"),
])
.members(&[
    getter("get description", description),
    method("toString", 0, to_string),
    method("valueOf", 0, value_of),
    Member::MethodWith(
        NativeSpec::new("[Symbol.toPrimitive]", 1, value_of),
        Attributes::CONFIGURABLE,
    ),
    Member::Tag("Symbol"),
]);

fn well_known(vm: &mut Vm, name: &str) -> Property {
    let key = vm.symbols.named(name).expect("the runtime has every well-known symbol");
    Property::data(key.to_value(vm), Attributes::NONE)
}

fn constructor(vm: &mut Vm, call: Call) -> JsResult<Value> {
    if call.new_target.is_some() {
        return Err(vm.type_error("Symbol is not a constructor"));
    }
    let description = optional(call, 0).map(|value| vm.to_string(value)).transpose()?;
    Ok(vm.new_symbol(description).into())
}

fn symbol_for(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let key = vm.to_string(call.argument(0))?;
    Ok(vm.registered_symbol(key).into())
}

fn key_for(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let symbol = require_symbol(vm, call.argument(0))?;
    Ok(symbol
        .description()
        .filter(|_| symbol.is_registered())
        .map_or(Value::UNDEFINED, Value::from))
}

fn require_symbol(vm: &mut Vm, value: Value) -> JsResult<Symbol> {
    value.as_symbol().ok_or_else(|| vm.not_a(value, "a symbol"))
}

fn this_symbol(vm: &mut Vm, call: Call) -> JsResult<Symbol> {
    require_symbol(vm, unwrap_primitive(call.this, Class::SymbolWrapper))
}

fn description(vm: &mut Vm, call: Call) -> JsResult<Value> {
    Ok(this_symbol(vm, call)?.description().map_or(Value::UNDEFINED, Value::from))
}

fn to_string(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let symbol = this_symbol(vm, call)?;
    vm.symbol_descriptive_string(symbol).map(Value::from)
}

fn value_of(vm: &mut Vm, call: Call) -> JsResult<Value> {
    this_symbol(vm, call).map(Value::from)
}
