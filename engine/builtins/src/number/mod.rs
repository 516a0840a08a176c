//! `Number`, `parseFloat` and `parseInt`.

mod format;
mod parse;

use birdstrike_base::builtin::Builtin;
use birdstrike_base::layout::Class;
use birdstrike_base::touch::TouchKind;
use birdstrike_runtime::{Call, Intrinsic, JsResult, NativeSpec, Value, Vm};

use crate::declare::{ClassSpec, Member, hidden, known, method};
use crate::operations::{MAX_SAFE_INTEGER, optional, unwrap_primitive, wrap_if_constructing};

pub static PARSE_FLOAT: NativeSpec = NativeSpec::new("parseFloat", 1, parse::parse_float);
pub static PARSE_INT: NativeSpec = NativeSpec::new("parseInt", 2, parse::parse_int);

pub static CLASS: ClassSpec = ClassSpec::new(
    NativeSpec::new("Number", 1, constructor).known_as(Builtin::NumberConstructor),
    (Intrinsic::Number, Intrinsic::NumberPrototype),
)
.exotic(|vm, parent| vm.new_wrapper(Value::int(0), parent))
.statics(&[
    Member::Constant("EPSILON", f64::EPSILON),
    Member::Constant("MAX_SAFE_INTEGER", MAX_SAFE_INTEGER as f64),
    Member::Constant("MAX_VALUE", f64::MAX),
    Member::Constant("MIN_SAFE_INTEGER", -(MAX_SAFE_INTEGER as f64)),
    Member::Constant("MIN_VALUE", 0f64.next_up()),
    Member::Constant("NaN", f64::NAN),
    Member::Constant("NEGATIVE_INFINITY", f64::NEG_INFINITY),
    Member::Constant("POSITIVE_INFINITY", f64::INFINITY),
    known("isFinite", 1, |_, call| test(call, f64::is_finite), Builtin::NumberIsFinite),
    known("isInteger", 1, |_, call| test(call, |x| x.fract() == 0.0), Builtin::NumberIsInteger),
    known("isNaN", 1, |_, call| test(call, f64::is_nan), Builtin::NumberIsNaN),
    method("isSafeInteger", 1, |_, call| test(call, is_safe_integer)),
    Member::Custom("parseFloat", |vm| hidden(vm.intrinsic(Intrinsic::ParseFloat))),
    Member::Custom("parseInt", |vm| hidden(vm.intrinsic(Intrinsic::ParseInt))),
])
.members(&[
    method("toExponential", 1, to_exponential),
    method("toFixed", 1, to_fixed),
    method("toLocaleString", 0, to_locale_string),
    method("toPrecision", 1, to_precision),
    method("toString", 1, to_string),
    method("valueOf", 0, |vm, call| this_number(vm, call).map(Value::from)),
]);

fn constructor(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let numeric =
        call.arguments.first().map_or(Ok(Value::int(0)), |&value| vm.to_numeric(value))?;
    let number = numeric.as_bigint().map_or(numeric, |integer| integer.to_number().into());
    wrap_if_constructing(vm, call, number, Intrinsic::NumberPrototype)
}

fn test(call: Call, predicate: fn(f64) -> bool) -> JsResult<Value> {
    Ok(call.argument(0).as_number().is_some_and(predicate).into())
}

fn is_safe_integer(x: f64) -> bool {
    x.fract() == 0.0 && x.abs() <= MAX_SAFE_INTEGER as f64
}

fn this_number(vm: &mut Vm, call: Call) -> JsResult<f64> {
    unwrap_primitive(call.this, Class::NumberWrapper)
        .as_number()
        .ok_or_else(|| vm.not_a(call.this, "a number"))
}

fn in_range(vm: &mut Vm, value: f64, min: u8, max: u8, what: &str) -> JsResult<usize> {
    if !(f64::from(min)..=f64::from(max)).contains(&value) {
        return Err(vm.range_error(&format!("The {what} must be between {min} and {max}")));
    }
    Ok(value as usize)
}

fn decimal(vm: &mut Vm, x: f64) -> JsResult<Value> {
    vm.to_string(x.into()).map(Value::from)
}

/// The sign of `x`, and then what `format` makes of its magnitude.
fn signed(vm: &mut Vm, x: f64, format: impl FnOnce(f64) -> String) -> JsResult<Value> {
    let sign = if x < 0.0 { "-" } else { "" };
    Ok(vm.string(&format!("{sign}{}", format(x.abs()))).into())
}

fn to_exponential(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (x, places) = (this_number(vm, call)?, vm.to_integer(call.argument(0))?);
    if !x.is_finite() {
        return decimal(vm, x);
    }
    let places = in_range(vm, places, 0, 100, "number of digits")?;
    signed(vm, x, |x| format::exponential(x, optional(call, 0).map(|_| places)))
}

fn to_fixed(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (x, places) = (this_number(vm, call)?, vm.to_integer(call.argument(0))?);
    let places = in_range(vm, places, 0, 100, "number of digits")?;
    if x.abs() < 1e21 { signed(vm, x, |x| format::fixed(x, places)) } else { decimal(vm, x) }
}

fn to_locale_string(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let x = this_number(vm, call)?;
    vm.touch(TouchKind::Locale);
    decimal(vm, x)
}

fn to_precision(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (x, precision) = (this_number(vm, call)?, vm.to_integer(call.argument(0))?);
    if call.argument(0).is_undefined() || !x.is_finite() {
        return decimal(vm, x);
    }
    let precision = in_range(vm, precision, 1, 100, "precision")?;
    signed(vm, x, |x| format::precision(x, precision))
}

fn to_string(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let x = this_number(vm, call)?;
    let radix = optional(call, 0).map_or(Ok(10.0), |radix| vm.to_integer(radix))?;
    let radix = in_range(vm, radix, 2, 36, "radix")? as u32;
    if radix == 10 || !x.is_finite() {
        return decimal(vm, x);
    }
    if !is_safe_integer(x) && !radix.is_power_of_two() {
        vm.touch(TouchKind::InexactRadix);
    }
    signed(vm, x, |x| format::in_radix(x, radix))
}
