//! The standard's RegExpExec, and its results.

use std::ops::Range;
use std::rc::Rc;

use birdstrike_base::layout::Class;
use birdstrike_runtime::{
    Attributes, Call, JsResult, JsString, NativeSpec, Object, Property, PropertyKey, Protector,
    RootedVec, Value, Vm,
};

use super::RegExp;
use super::pattern::Match;
use super::state::State;
use crate::operations::{index_value, require_object};
use crate::text::next_code_point_index;

pub static EXEC: NativeSpec = NativeSpec::new("exec", 1, |vm, call| {
    vm.require_slots::<RegExp>(call.this)?;
    let (regexp, text) = this_and_text(vm, call)?;
    Ok(builtin_exec(vm, regexp, text)?.map_or(Value::NULL, |found| found.to_value(vm)))
});

/// A match. The standard `exec` makes no array until a program would see it.
pub enum Found {
    Builtin { text: JsString, found: Rc<Match>, has_indices: bool },
    Custom(Object),
}

pub fn this_and_text(vm: &mut Vm, call: Call) -> JsResult<(Object, JsString)> {
    Ok((require_object(vm, call.this)?, vm.to_string(call.argument(0))?))
}

/// The slots, if using this regular expression runs none of the program's methods or getters.
#[inline]
pub fn as_standard(vm: &mut Vm, regexp: Object) -> Option<birdstrike_runtime::heap::Gc<RegExp>> {
    regexp.slots().filter(|_| vm.is_protected(Protector::RegExp, regexp))
}

pub fn exec(vm: &mut Vm, regexp: Object, text: JsString) -> JsResult<Option<Found>> {
    if as_standard(vm, regexp).is_none()
        && let Some(exec) = vm.get(regexp.into(), vm.names.exec)?.as_function()
    {
        return match vm.call(exec.into(), regexp.into(), &[text.into()])? {
            Value::NULL => Ok(None),
            result => Ok(Some(Found::Custom(require_object(vm, result)?))),
        };
    }
    builtin_exec(vm, regexp, text)
}

pub fn last_index(vm: &mut Vm, regexp: Object) -> JsResult<u64> {
    let index = vm.get(regexp.into(), vm.names.last_index)?;
    vm.to_length(index)
}

pub fn set_last_index(vm: &mut Vm, regexp: Object, index: u64) -> JsResult<()> {
    vm.set(regexp.into(), vm.names.last_index, index_value(index), true)
}

/// The standard's AdvanceStringIndex.
pub fn advance(vm: &mut Vm, text: JsString, index: u64, is_unicode: bool) -> u64 {
    if is_unicode && index < text.len().into() {
        return next_code_point_index(text.units(vm), index as usize) as u64;
    }
    index + 1
}

/// The matched text. If it is empty, `lastIndex` moves on, so that a global search ends.
pub fn take_matched(
    vm: &mut Vm,
    regexp: Object,
    text: JsString,
    found: &Found,
    is_unicode: bool,
) -> JsResult<JsString> {
    let matched = found.matched(vm)?;
    if matched.is_empty() {
        let index = last_index(vm, regexp)?;
        let index = advance(vm, text, index, is_unicode);
        set_last_index(vm, regexp, index)?;
    }
    Ok(matched)
}

/// The standard's RegExpBuiltinExec.
fn builtin_exec(vm: &mut Vm, regexp: Object, text: JsString) -> JsResult<Option<Found>> {
    let slots = vm.require_slots::<RegExp>(regexp.into())?;
    let (index, pattern) = (last_index(vm, regexp)?, slots.pattern.get());
    let is_sticky = pattern.flags.has(b'y');
    let keeps_index = is_sticky || pattern.flags.has(b'g');
    let start = if keeps_index { index } else { 0 };
    let found = (start <= text.len().into())
        .then(|| State::of(vm).find(vm, &pattern, text, start as usize, is_sticky))
        .flatten();
    if keeps_index {
        set_last_index(vm, regexp, found.as_ref().map_or(0, |found| found.end() as u64))?;
    }
    Ok(found.map(|found| Found::Builtin { text, found, has_indices: pattern.flags.has(b'd') }))
}

/// The text of a group, or `undefined` if it took no part.
pub fn group_text(vm: &mut Vm, text: JsString, group: Option<Range<usize>>) -> Value {
    group.map_or(Value::UNDEFINED, |at| vm.substring(text, at.start as u32, at.end as u32).into())
}

fn group_indices(vm: &mut Vm, group: Option<Range<usize>>) -> Value {
    let pair = |at: Range<usize>| [at.start, at.end].map(|index| Value::int(index as i32));
    group.map_or(Value::UNDEFINED, |at| vm.new_array(&pair(at)).into())
}

fn add(vm: &mut Vm, object: Object, key: PropertyKey, value: Value) {
    object.add_named(vm, key, Property::data(value, Attributes::DEFAULT));
}

/// The `groups` object, or `undefined` for a pattern without names.
fn named_groups(
    vm: &mut Vm,
    found: &Match,
    describe: impl Fn(&mut Vm, Option<Range<usize>>) -> Value,
) -> Value {
    let mut groups = None;
    for (name, group) in found.named_groups() {
        let object = *groups.get_or_insert_with(|| vm.new_object_of(Class::Object, None));
        let (key, value) = (vm.key(name), describe(vm, group));
        add(vm, object, key, value);
    }
    groups.map_or(Value::UNDEFINED, Value::from)
}

fn new_indices(vm: &mut Vm, found: &Match) -> Value {
    let pairs: Vec<_> = found.groups().map(|group| group_indices(vm, group)).collect();
    // A name has the very same pair as its number.
    let groups = named_groups(vm, found, |_, group| {
        let number = found.captures.iter().position(|capture| *capture == group);
        number.map_or(Value::UNDEFINED, |number| pairs[number + 1])
    });
    let indices = vm.new_array(&pairs);
    add(vm, indices, vm.names.groups, groups);
    indices.into()
}

impl Found {
    pub fn to_value(&self, vm: &mut Vm) -> Value {
        let (text, found, has_indices) = match *self {
            Found::Builtin { text, ref found, has_indices } => (text, found, has_indices),
            Found::Custom(result) => return result.into(),
        };
        let parts: smallvec::SmallVec<[Value; 8]> =
            found.groups().map(|group| group_text(vm, text, group)).collect();
        let result = vm.new_array(&parts);
        add(vm, result, vm.names.index, Value::int(found.start() as i32));
        add(vm, result, vm.names.input, text.into());
        let groups = named_groups(vm, found, |vm, group| group_text(vm, text, group));
        add(vm, result, vm.names.groups, groups);
        if has_indices {
            let (key, indices) = (vm.key("indices"), new_indices(vm, found));
            add(vm, result, key, indices);
        }
        result.into()
    }

    /// The match as a whole, and then each group.
    pub fn part(&self, vm: &mut Vm, number: u64) -> JsResult<Value> {
        match *self {
            Found::Builtin { text, ref found, .. } => {
                Ok(group_text(vm, text, found.group(number as usize)))
            }
            Found::Custom(result) => vm.step().and_then(|()| vm.get_index(result, number)),
        }
    }

    pub fn matched(&self, vm: &mut Vm) -> JsResult<JsString> {
        let matched = self.part(vm, 0)?;
        vm.to_string(matched)
    }

    pub fn group_count(&self, vm: &mut Vm) -> JsResult<u64> {
        match self {
            Found::Builtin { found, .. } => Ok(found.captures.len() as u64),
            Found::Custom(result) => Ok(vm.length_of_array_like(*result)?.saturating_sub(1)),
        }
    }

    pub fn index(&self, vm: &mut Vm) -> JsResult<Value> {
        match *self {
            Found::Builtin { ref found, .. } => Ok(Value::int(found.start() as i32)),
            Found::Custom(result) => vm.get(result.into(), vm.names.index),
        }
    }

    pub fn named_groups(&self, vm: &mut Vm) -> JsResult<Value> {
        match *self {
            Found::Builtin { text, ref found, .. } => {
                Ok(named_groups(vm, found, |vm, group| group_text(vm, text, group)))
            }
            Found::Custom(result) => vm.get(result.into(), vm.names.groups),
        }
    }

    /// Keeps a program's own result alive while it waits in a list that the collector cannot see.
    pub fn keep_in(&self, roots: &RootedVec<Object>) {
        if let Found::Custom(result) = *self {
            roots.push(result);
        }
    }
}
