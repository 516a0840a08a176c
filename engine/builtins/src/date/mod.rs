//! `Date`. The time zone is UTC, so each local method is its UTC twin.

mod calendar;
mod format;
mod parse;

use std::time::{Duration, SystemTime};

use birdstrike_base::layout::Class;
use birdstrike_base::options::FIXED_TIME;
use birdstrike_base::touch::TouchKind;
use birdstrike_runtime::{
    Attributes, Call, Hint, Intrinsic, JsResult, JsString, NativeSpec, Object, Value, Vm,
};

use crate::declare::{ClassSpec, Member, method};
use crate::operations::{invoke, of_class, require_class, require_object};
use calendar::{DAY, Fields, HOUR, MILLISECOND, MINUTE, MONTH, SECOND, YEAR, time_clip};

/// The internal field with the time value.
const TIME: u32 = 0;

pub static CLASS: ClassSpec = ClassSpec::new(
    NativeSpec::new("Date", 7, constructor),
    (Intrinsic::Date, Intrinsic::DatePrototype),
)
.statics(&[
    method("now", 0, |vm, _| Ok(now(vm).into())),
    method("parse", 1, parse),
    method("UTC", 7, |vm, call| from_components(vm, call).map(Value::from)),
])
.members(MEMBERS);

static MEMBERS: &[Member] = &[
    method("getDate", 0, get::<DAY>),
    method("getDay", 0, |vm, call| derive(vm, call, calendar::week_day)),
    method("getFullYear", 0, get::<YEAR>),
    method("getHours", 0, get::<HOUR>),
    method("getMilliseconds", 0, get::<MILLISECOND>),
    method("getMinutes", 0, get::<MINUTE>),
    method("getMonth", 0, get::<MONTH>),
    method("getSeconds", 0, get::<SECOND>),
    method("getTime", 0, value_of),
    method("getTimezoneOffset", 0, |vm, call| derive(vm, call, |_| 0.0)),
    method("getUTCDate", 0, get::<DAY>),
    method("getUTCDay", 0, |vm, call| derive(vm, call, calendar::week_day)),
    method("getUTCFullYear", 0, get::<YEAR>),
    method("getUTCHours", 0, get::<HOUR>),
    method("getUTCMilliseconds", 0, get::<MILLISECOND>),
    method("getUTCMinutes", 0, get::<MINUTE>),
    method("getUTCMonth", 0, get::<MONTH>),
    method("getUTCSeconds", 0, get::<SECOND>),
    method("getYear", 0, |vm, call| derive(vm, call, |time| calendar::split(time)[YEAR] - 1900.0)),
    method("setDate", 1, set::<DAY>),
    method("setFullYear", 3, set::<YEAR>),
    method("setHours", 4, set::<HOUR>),
    method("setMilliseconds", 1, set::<MILLISECOND>),
    method("setMinutes", 3, set::<MINUTE>),
    method("setMonth", 2, set::<MONTH>),
    method("setSeconds", 2, set::<SECOND>),
    method("setTime", 1, set_time),
    method("setUTCDate", 1, set::<DAY>),
    method("setUTCFullYear", 3, set::<YEAR>),
    method("setUTCHours", 4, set::<HOUR>),
    method("setUTCMilliseconds", 1, set::<MILLISECOND>),
    method("setUTCMinutes", 3, set::<MINUTE>),
    method("setUTCMonth", 2, set::<MONTH>),
    method("setUTCSeconds", 2, set::<SECOND>),
    method("setYear", 1, set_year),
    method("toDateString", 0, |vm, call| show(vm, call, format::date, None)),
    method("toISOString", 0, to_iso_string),
    method("toJSON", 1, to_json),
    method("toLocaleDateString", 0, |vm, call| {
        show(vm, call, format::date, Some(TouchKind::Locale))
    }),
    method("toLocaleString", 0, |vm, call| show(vm, call, format::full, Some(TouchKind::Locale))),
    method("toLocaleTimeString", 0, |vm, call| {
        show(vm, call, format::time, Some(TouchKind::Locale))
    }),
    // An engine may add a name for the time zone to these two.
    method("toString", 0, |vm, call| show(vm, call, format::full, Some(TouchKind::DateFormat))),
    method("toTimeString", 0, |vm, call| show(vm, call, format::time, Some(TouchKind::DateFormat))),
    method("toUTCString", 0, |vm, call| show(vm, call, format::utc, None)),
    Member::Alias("toGMTString", "toUTCString"),
    method("valueOf", 0, value_of),
    Member::MethodWith(
        NativeSpec::new("[Symbol.toPrimitive]", 1, to_primitive),
        Attributes::CONFIGURABLE,
    ),
];

pub fn since_epoch(vm: &Vm) -> Duration {
    if vm.options.fixed_clock {
        return Duration::from_millis(FIXED_TIME);
    }
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

fn now(vm: &Vm) -> f64 {
    since_epoch(vm).as_millis() as f64
}

fn constructor(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let Some(new_target) = call.new_target else {
        vm.touch(TouchKind::DateFormat);
        return Ok(vm.string(&format::full(now(vm))).into());
    };
    let time = match *call.arguments {
        [] => now(vm),
        [value] => from_value(vm, value)?,
        _ => from_components(vm, call)?,
    };
    let prototype = vm.prototype_from_constructor(new_target, Intrinsic::DatePrototype)?;
    let date = vm.new_object_of(Class::Date, Some(prototype));
    store(date, time);
    Ok(date.into())
}

fn from_value(vm: &mut Vm, value: Value) -> JsResult<f64> {
    let primitive = match of_class(value, Class::Date) {
        Some(date) => date.internal(TIME),
        None => vm.to_primitive(value, Hint::Default)?,
    };
    match primitive.as_string() {
        Some(string) => Ok(from_string(vm, string)),
        None => vm.to_number(primitive),
    }
}

fn from_string(vm: &mut Vm, string: JsString) -> f64 {
    let text = string.to_text(vm);
    time_clip(parse::iso(&text).unwrap_or_else(|| {
        vm.touch(TouchKind::DateFormat);
        parse::informal(&text).unwrap_or(f64::NAN)
    }))
}

fn from_components(vm: &mut Vm, call: Call) -> JsResult<f64> {
    let mut fields: Fields = [f64::NAN, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0];
    for (field, &argument) in fields.iter_mut().zip(call.arguments) {
        *field = vm.to_number(argument)?;
    }
    fields[YEAR] = calendar::full_year(fields[YEAR]);
    Ok(time_clip(calendar::join(fields)))
}

fn parse(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let string = vm.to_string(call.argument(0))?;
    Ok(from_string(vm, string).into())
}

/// The date, and its time value unless that is NaN.
fn this_date(vm: &mut Vm, call: Call) -> JsResult<(Object, Option<f64>)> {
    let date = require_class(vm, call.this, Class::Date)?;
    Ok((date, date.internal(TIME).as_number().filter(|time| !time.is_nan())))
}

fn store(date: Object, time: f64) -> Value {
    date.set_internal(TIME, time_clip(time).into());
    date.internal(TIME)
}

fn derive(vm: &mut Vm, call: Call, part: fn(f64) -> f64) -> JsResult<Value> {
    Ok(this_date(vm, call)?.1.map_or(f64::NAN, part).into())
}

fn value_of(vm: &mut Vm, call: Call) -> JsResult<Value> {
    derive(vm, call, |time| time)
}

fn get<const FIELD: usize>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    derive(vm, call, |time| calendar::split(time)[FIELD])
}

/// Sets a field, and from any further arguments the smaller fields of the day or of its time.
fn set<const FIRST: usize>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (date, time) = this_date(vm, call)?;
    let mut fields = calendar::split(time.unwrap_or(0.0));
    let last = if FIRST <= DAY { DAY } else { MILLISECOND };
    for (field, index) in fields[FIRST..=last].iter_mut().zip(0..call.arguments.len().max(1)) {
        *field = vm.to_number(call.argument(index))?;
    }
    Ok(if time.is_some() || FIRST == YEAR {
        store(date, calendar::join(fields))
    } else {
        f64::NAN.into()
    })
}

fn set_time(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (date, _) = this_date(vm, call)?;
    Ok(store(date, vm.to_number(call.argument(0))?))
}

fn set_year(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (date, time) = this_date(vm, call)?;
    let mut fields = calendar::split(time.unwrap_or(0.0));
    fields[YEAR] = calendar::full_year(vm.to_number(call.argument(0))?);
    Ok(store(date, calendar::join(fields)))
}

fn show(
    vm: &mut Vm,
    call: Call,
    format: fn(f64) -> String,
    touch: Option<TouchKind>,
) -> JsResult<Value> {
    let Some(time) = this_date(vm, call)?.1 else {
        return Ok(vm.intern_text("Invalid Date").into());
    };
    if let Some(touch) = touch {
        vm.touch(touch);
    }
    Ok(vm.string(&format(time)).into())
}

fn to_iso_string(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let time = this_date(vm, call)?.1.ok_or_else(|| vm.range_error("Invalid time value"))?;
    Ok(vm.string(&format::iso(time)).into())
}

fn to_json(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let object = vm.to_object(call.this)?.into();
    if vm.to_primitive(object, Hint::Number)?.as_number().is_some_and(|time| !time.is_finite()) {
        return Ok(Value::NULL);
    }
    invoke(vm, object, "toISOString")
}

fn to_primitive(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let object = require_object(vm, call.this)?;
    let hint = match call.argument(0).as_string().map(|hint| hint.to_text(vm)).as_deref() {
        Some("default" | "string") => Hint::String,
        Some("number") => Hint::Number,
        _ => return Err(vm.not_a(call.argument(0), "a hint")),
    };
    vm.ordinary_to_primitive(object, hint)
}
