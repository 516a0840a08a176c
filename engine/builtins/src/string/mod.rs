//! `String`.

mod characters;
mod delegate;
mod html;
pub mod iterate;
pub mod replace;
mod search;
mod transform;

use birdstrike_base::builtin::Builtin;
use birdstrike_base::layout::Class;
use birdstrike_runtime::{Call, Intrinsic, JsResult, JsString, NativeSpec, Value, Vm};

use crate::declare::{ClassSpec, Member, known, method};
use crate::list::{ArrayLike, Receiver};
use crate::operations::{get_named, unwrap_primitive, wrap_if_constructing};
use crate::text::Builder;

pub static CLASS: ClassSpec = ClassSpec::new(
    NativeSpec::new("String", 1, constructor),
    (Intrinsic::String, Intrinsic::StringPrototype),
)
.exotic(|vm, parent| {
    let empty = vm.intern_text("");
    vm.new_wrapper(empty.into(), parent)
})
.statics(&[
    known("fromCharCode", 1, characters::from_char_code, Builtin::StringFromCharCode),
    method("fromCodePoint", 1, characters::from_code_point),
    method("raw", 1, raw),
])
.members(MEMBERS);

static MEMBERS: &[Member] = &[
    method("at", 1, characters::at),
    known("charAt", 1, characters::char_at, Builtin::StringCharAt),
    known("charCodeAt", 1, characters::char_code_at, Builtin::StringCharCodeAt),
    method("codePointAt", 1, characters::code_point_at),
    method("concat", 1, transform::concat),
    method("endsWith", 1, search::ends_with),
    method("includes", 1, search::includes),
    method("indexOf", 1, search::index_of),
    method("isWellFormed", 0, characters::is_well_formed),
    method("lastIndexOf", 1, search::last_index_of),
    method("localeCompare", 1, search::locale_compare),
    method("match", 1, delegate::r#match),
    method("matchAll", 1, delegate::match_all),
    method("normalize", 0, transform::normalize),
    method("padEnd", 1, transform::pad_end),
    method("padStart", 1, transform::pad_start),
    method("repeat", 1, transform::repeat),
    method("replace", 2, replace::replace),
    method("replaceAll", 2, replace::replace_all),
    method("search", 1, delegate::search),
    method("slice", 2, transform::slice),
    method("split", 2, delegate::split),
    method("startsWith", 1, search::starts_with),
    method("substr", 2, transform::substr),
    method("substring", 2, transform::substring),
    method("toLocaleLowerCase", 0, |vm, call| {
        transform::change_locale_case(vm, call, transform::LOWER_CASE)
    }),
    method("toLocaleUpperCase", 0, |vm, call| {
        transform::change_locale_case(vm, call, transform::UPPER_CASE)
    }),
    method("toLowerCase", 0, |vm, call| transform::change_case(vm, call, transform::LOWER_CASE)),
    method("toString", 0, value_of),
    method("toUpperCase", 0, |vm, call| transform::change_case(vm, call, transform::UPPER_CASE)),
    method("toWellFormed", 0, characters::to_well_formed),
    method("trim", 0, transform::trim::<true, true>),
    method("trimEnd", 0, transform::trim::<false, true>),
    method("trimStart", 0, transform::trim::<true, false>),
    Member::Alias("trimLeft", "trimStart"),
    Member::Alias("trimRight", "trimEnd"),
    method("valueOf", 0, value_of),
    method("[Symbol.iterator]", 0, iterate::iterator),
    method("anchor", 1, |vm, call| html::create(vm, call, "a", Some("name"))),
    method("big", 0, |vm, call| html::create(vm, call, "big", None)),
    method("blink", 0, |vm, call| html::create(vm, call, "blink", None)),
    method("bold", 0, |vm, call| html::create(vm, call, "b", None)),
    method("fixed", 0, |vm, call| html::create(vm, call, "tt", None)),
    method("fontcolor", 1, |vm, call| html::create(vm, call, "font", Some("color"))),
    method("fontsize", 1, |vm, call| html::create(vm, call, "font", Some("size"))),
    method("italics", 0, |vm, call| html::create(vm, call, "i", None)),
    method("link", 1, |vm, call| html::create(vm, call, "a", Some("href"))),
    method("small", 0, |vm, call| html::create(vm, call, "small", None)),
    method("strike", 0, |vm, call| html::create(vm, call, "strike", None)),
    method("sub", 0, |vm, call| html::create(vm, call, "sub", None)),
    method("sup", 0, |vm, call| html::create(vm, call, "sup", None)),
];

fn constructor(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let string = match call.arguments.first() {
        Some(value) if let (Some(symbol), None) = (value.as_symbol(), call.new_target) => {
            vm.symbol_descriptive_string(symbol)?
        }
        Some(&value) => vm.to_string(value)?,
        None => vm.intern_text(""),
    };
    wrap_if_constructing(vm, call, string.into(), Intrinsic::StringPrototype)
}

fn raw(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let literals = get_named(vm, call.argument(0), "raw")?;
    let literals = ArrayLike::list(vm, literals)?;
    let mut text = Builder::new();
    for index in 0..literals.length {
        let literal = literals.get(vm, index)?;
        let substitution = call.rest(1).get(index as usize).filter(|_| index + 1 < literals.length);
        for part in std::iter::once(literal).chain(substitution.copied()) {
            let part = vm.to_string(part)?;
            text.push(vm, part)?;
        }
    }
    text.finish(vm)
}

fn value_of(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let string = unwrap_primitive(call.this, Class::StringWrapper).as_string();
    string.map(Value::from).ok_or_else(|| vm.not_a(call.this, "a string"))
}

/// The standard's RequireObjectCoercible, of `this`.
#[inline]
fn require_this(vm: &mut Vm, call: Call) -> JsResult<()> {
    if call.this.is_nullish() { Err(vm.not_a(call.this, "a string")) } else { Ok(()) }
}

#[inline]
fn this_string(vm: &mut Vm, call: Call) -> JsResult<JsString> {
    require_this(vm, call)?;
    vm.to_string(call.this)
}

/// An argument as an integer, clamped to the string. `undefined` gives `default`.
#[inline]
fn position(vm: &mut Vm, value: Value, string: JsString, default: u32) -> JsResult<u32> {
    Ok(match value.as_int() {
        Some(index) => string.len().min(index.max(0) as u32),
        None if value.is_undefined() => default,
        None => string.len().min(vm.to_integer(value)? as u32),
    })
}
