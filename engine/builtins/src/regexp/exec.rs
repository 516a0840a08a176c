//! The standard's RegExpExec, and its results.

use birdstrike_runtime::heap::{Gc, Trace};
use birdstrike_runtime::{Call, JsResult, JsString, NativeSpec, Object, Protector, Value, Vm};

use super::RegExp;
use super::captures::Match;
use super::state::State;
use crate::operations::{index_value, require_object};
use crate::text::next_code_point_index;

pub static EXEC: NativeSpec = NativeSpec::new("exec", 1, |vm, call| {
    vm.require_slots::<RegExp>(call.this)?;
    let (regexp, text) = this_and_text(vm, call)?;
    Ok(builtin_exec(vm, regexp, text)?.map(|found| found.to_array(vm)).into())
});

/// A match. The standard `exec` makes no array until a program would see it.
#[derive(Clone, Trace)]
pub enum Found {
    Builtin(Match),
    Custom(Object),
}

#[inline]
pub fn this_and_text(vm: &mut Vm, call: Call) -> JsResult<(Object, JsString)> {
    Ok((require_object(vm, call.this)?, vm.to_string(call.argument(0))?))
}

/// The slots, if using this regular expression runs none of the program's methods or getters.
#[inline]
pub fn as_standard(vm: &mut Vm, regexp: Object) -> Option<Gc<RegExp>> {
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
    Ok(builtin_exec(vm, regexp, text)?.map(Found::Builtin))
}

#[inline]
pub fn last_index(vm: &mut Vm, regexp: Object) -> JsResult<u64> {
    let stored = State::of(vm).instance.first_value(regexp);
    if let Some(index @ 0..) = stored.and_then(Value::as_int) {
        return Ok(index as u64);
    }
    let index = vm.get(regexp.into(), vm.names.last_index)?;
    vm.to_length(index)
}

#[inline]
pub fn set_last_index(vm: &mut Vm, regexp: Object, index: u64) -> JsResult<()> {
    if State::of(vm).instance.set_first_value(regexp, index_value(index)) {
        return Ok(());
    }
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
#[inline]
fn builtin_exec(vm: &mut Vm, regexp: Object, text: JsString) -> JsResult<Option<Match>> {
    vm.require_slots::<RegExp>(regexp.into())?;
    // Converting the index may give the object another pattern.
    let (index, pattern) = (last_index(vm, regexp)?, vm.require_slots::<RegExp>(regexp.into())?);
    let is_sticky = pattern.flags().has(b'y');
    let keeps_index = is_sticky || pattern.flags().has(b'g');
    let found = match if keeps_index { index } else { 0 } {
        start if start > text.len().into() => None,
        start => State::of(vm).find(vm, pattern, text, start as u32, is_sticky)?,
    };
    if keeps_index {
        set_last_index(vm, regexp, found.as_ref().map_or(0, |found| found.range().end.into()))?;
    }
    Ok(found)
}

impl Found {
    pub fn to_value(&self, vm: &mut Vm) -> Value {
        match self {
            Found::Builtin(found) => found.to_array(vm).into(),
            Found::Custom(result) => (*result).into(),
        }
    }

    /// The match as a whole, and then each group.
    pub fn part(&self, vm: &mut Vm, number: u64) -> JsResult<Value> {
        match self {
            Found::Builtin(found) => Ok(found.group_text(vm, number as usize)),
            Found::Custom(result) => vm.step().and_then(|()| vm.get_index(*result, number)),
        }
    }

    pub fn matched(&self, vm: &mut Vm) -> JsResult<JsString> {
        let matched = self.part(vm, 0)?;
        vm.to_string(matched)
    }

    /// Without the match as a whole.
    pub fn group_count(&self, vm: &mut Vm) -> JsResult<u64> {
        match self {
            Found::Builtin(found) => Ok(found.group_count() as u64 - 1),
            Found::Custom(result) => Ok(vm.length_of_array_like(*result)?.saturating_sub(1)),
        }
    }

    pub fn index(&self, vm: &mut Vm) -> JsResult<Value> {
        match self {
            Found::Builtin(found) => Ok(found.range().start.into()),
            Found::Custom(result) => vm.get((*result).into(), vm.names.index),
        }
    }

    pub fn named_groups(&self, vm: &mut Vm) -> JsResult<Value> {
        match self {
            Found::Builtin(found) => {
                Ok(found.by_name(vm, |vm, number| found.group_text(vm, number)))
            }
            Found::Custom(result) => vm.get((*result).into(), vm.names.groups),
        }
    }
}
