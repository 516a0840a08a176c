//! `RegExp`.

mod captures;
mod escape;
mod exec;
mod legacy;
mod pattern;
mod replace;
mod split;
pub mod state;
pub mod symbols;

use birdstrike_base::layout::Class;
use birdstrike_regexp::FLAGS;
use birdstrike_runtime::heap::Gc;
use birdstrike_runtime::{
    Attributes, Call, Intrinsic, JsResult, JsString, NativeSpec, Object, Property, Protector,
    Value, Vm,
};

use crate::declare::{ClassSpec, Member, add_members, getter, hidden, method, species};
use crate::operations::{get_named, require_object};
use crate::text::Builder;

pub use exec::as_standard;
pub use pattern::RegExp;
pub use replace::replace_in;
use state::State;

static CLASS: ClassSpec = ClassSpec::new(
    NativeSpec::new("RegExp", 2, constructor),
    (Intrinsic::RegExp, Intrinsic::RegExpPrototype),
)
.statics(&[method("escape", 1, escape::escape), species()])
.members(MEMBERS);

static MEMBERS: &[Member] = &[
    method("compile", 2, compile),
    getter("get dotAll", flag::<b's'>),
    Member::Custom("exec", |vm| hidden(vm.new_native(&exec::EXEC))),
    getter("get flags", flags),
    getter("get global", flag::<b'g'>),
    getter("get hasIndices", flag::<b'd'>),
    getter("get ignoreCase", flag::<b'i'>),
    getter("get multiline", flag::<b'm'>),
    getter("get source", source),
    getter("get sticky", flag::<b'y'>),
    method("test", 1, test),
    method("toString", 0, to_string),
    getter("get unicode", flag::<b'u'>),
    getter("get unicodeSets", flag::<b'v'>),
    method("[Symbol.match]", 1, symbols::r#match),
    method("[Symbol.matchAll]", 1, symbols::match_all),
    method("[Symbol.replace]", 2, replace::replace),
    method("[Symbol.search]", 1, symbols::search),
    method("[Symbol.split]", 2, split::split),
];

pub fn install(vm: &mut Vm) {
    CLASS.install(vm);
    let constructor = vm.intrinsic(Intrinsic::RegExp);
    add_members(vm, constructor, legacy::MEMBERS);
    let names = FLAGS.iter().map(|&(_, name)| name).chain(["constructor", "exec", "flags"]);
    let mut properties: Vec<_> =
        names.map(|name| (Intrinsic::RegExpPrototype, vm.key(name))).collect();
    let symbols = [vm.symbols.r#match, vm.symbols.replace];
    properties.extend(symbols.map(|key| (Intrinsic::RegExpPrototype, key)));
    properties.push((Intrinsic::RegExp, vm.symbols.species));
    vm.protect(Protector::RegExp, &properties);
}

/// The internal field with the slots.
const SLOTS: u32 = 0;

/// The standard's IsRegExp.
#[inline]
pub fn is_regexp(vm: &mut Vm, value: Value) -> JsResult<bool> {
    let Some(object) = value.as_object() else { return Ok(false) };
    Ok(match vm.get(value, vm.symbols.r#match)? {
        Value::UNDEFINED => object.slots::<RegExp>().is_some(),
        matcher => matcher.is_truthy(),
    })
}

/// The standard's RegExpCreate, which is also what a literal does.
pub fn create(vm: &mut Vm, source: Value, flags: Value) -> JsResult<Object> {
    let pattern = compile_values(vm, source, flags)?;
    let regexp = State::of(vm).instance.instantiate(vm, &[Value::int(0)]);
    regexp.set_internal(SLOTS, pattern.into());
    Ok(regexp)
}

fn new_regexp(vm: &mut Vm, prototype: Object, source: Value, flags: Value) -> JsResult<Object> {
    let pattern = compile_values(vm, source, flags)?;
    let regexp = vm.new_object_of(Class::Slotted, Some(prototype));
    regexp.set_internal(SLOTS, pattern.into());
    regexp.add_named(vm, vm.names.last_index, Property::data(Value::int(0), Attributes::WRITABLE));
    Ok(regexp)
}

fn compile_values(vm: &mut Vm, source: Value, flags: Value) -> JsResult<Gc<RegExp>> {
    if let Some((source, flags)) = source.as_string().zip(flags.as_string()) {
        return State::of(vm).compile(vm, source, flags);
    }
    let mut text_of = |value: Value| -> JsResult<JsString> {
        if value.is_undefined() { Ok(vm.intern_text("")) } else { vm.to_string(value) }
    };
    let (source, flags) = (text_of(source)?, text_of(flags)?);
    State::of(vm).compile(vm, source, flags)
}

fn constructor(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (given, mut flags) = (call.argument(0), call.argument(1));
    let is_regexp = is_regexp(vm, given)?;
    if call.new_target.is_none()
        && is_regexp
        && flags.is_undefined()
        && vm.get(given, vm.names.constructor)? == call.callee.into()
    {
        return Ok(given);
    }
    let mut source = given;
    if let Some(pattern) = given.slots::<RegExp>() {
        source = pattern.source.into();
        if flags.is_undefined() {
            flags = vm.string(&pattern.flags().to_text()).into();
        }
    } else if is_regexp {
        source = get_named(vm, given, "source")?;
        if flags.is_undefined() {
            flags = get_named(vm, given, "flags")?;
        }
    }
    let new_target = call.new_target.unwrap_or(call.callee);
    let prototype = vm.prototype_from_constructor(new_target, Intrinsic::RegExpPrototype)?;
    new_regexp(vm, prototype, source, flags).map(Value::from)
}

fn compile(vm: &mut Vm, call: Call) -> JsResult<Value> {
    vm.require_slots::<RegExp>(call.this)?;
    let pattern = match call.argument(0).slots::<RegExp>() {
        Some(other) if call.argument(1).is_undefined() => other,
        Some(_) => return Err(vm.type_error("Cannot give flags with a regular expression")),
        None => compile_values(vm, call.argument(0), call.argument(1))?,
    };
    require_object(vm, call.this)?.set_internal(SLOTS, pattern.into());
    vm.set(call.this, vm.names.last_index, Value::int(0), true)?;
    Ok(call.this)
}

/// The pattern of `this`, or `None` for the prototype, which the getters allow too.
fn this_pattern(vm: &mut Vm, call: Call) -> JsResult<Option<Gc<RegExp>>> {
    if call.this == vm.intrinsic(Intrinsic::RegExpPrototype).into() {
        return Ok(None);
    }
    vm.require_slots(call.this).map(Some)
}

fn flag<const LETTER: u8>(vm: &mut Vm, call: Call) -> JsResult<Value> {
    Ok(this_pattern(vm, call)?
        .map_or(Value::UNDEFINED, |pattern| pattern.flags().has(LETTER).into()))
}

fn flags(vm: &mut Vm, call: Call) -> JsResult<Value> {
    require_object(vm, call.this)?;
    let mut letters = String::new();
    for (letter, name) in FLAGS {
        if get_named(vm, call.this, name)?.is_truthy() {
            letters.push(letter.into());
        }
    }
    Ok(vm.string(&letters).into())
}

fn source(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let source =
        this_pattern(vm, call)?.map_or_else(|| vm.intern_text(""), |pattern| pattern.source);
    escape::as_literal(vm, source)
}

fn test(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (regexp, text) = exec::this_and_text(vm, call)?;
    if exec::as_standard(vm, regexp).is_some() {
        let state = State::of(vm);
        return exec::builtin_search(vm, &state, regexp, text).map(Value::from);
    }
    Ok(exec::exec(vm, regexp, text)?.is_some().into())
}

fn to_string(vm: &mut Vm, call: Call) -> JsResult<Value> {
    require_object(vm, call.this)?;
    let mut text = Builder::new();
    for name in ["source", "flags"] {
        let part = get_named(vm, call.this, name)?;
        let part = vm.to_string(part)?;
        text.push_ascii(vm, "/")?;
        text.push(vm, part)?;
    }
    text.finish(vm)
}
