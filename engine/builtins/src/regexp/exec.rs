//! The standard's RegExpExec, and its results.

use std::ops::Range;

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
    let state = State::of(vm);
    Ok(builtin_search(vm, &state, regexp, text)?.then(|| state.found().to_array(vm)).into())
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
    let state = State::of(vm);
    Ok(builtin_search(vm, &state, regexp, text)?.then(|| Found::Builtin(state.found().copy())))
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

/// The standard's RegExpBuiltinExec. It tells whether there is a match, and leaves that in the state.
pub fn builtin_search(
    vm: &mut Vm,
    state: &State,
    regexp: Object,
    text: JsString,
) -> JsResult<bool> {
    let index = match state.instance.first_value(regexp).and_then(Value::as_int) {
        Some(index @ 0..) => index as u64,
        _ => vm.require_slots::<RegExp>(regexp.into()).and_then(|_| last_index(vm, regexp))?,
    };
    // Converting the index may have given the object another pattern.
    let pattern = vm.require_slots::<RegExp>(regexp.into())?;
    let is_sticky = pattern.flags().has(b'y');
    let keeps_index = is_sticky || pattern.flags().has(b'g');
    let found = match if keeps_index { index } else { 0 } {
        start if start > text.len().into() => None,
        start => state.search(vm, pattern, text, start as u32, is_sticky)?,
    };
    // It is a data property of the object's own, so this runs no other search.
    let end = found.as_ref().map_or(0, |found| found.end);
    if keeps_index && !state.instance.set_first_value(regexp, end.into()) {
        set_last_index(vm, regexp, end.into())?;
    }
    Ok(found.is_some())
}

/// Visits each match of a global search, which counts as a step. No program code may run meanwhile,
/// so nothing sees `lastIndex` before it is zero again.
#[inline]
pub fn for_each_match(
    vm: &mut Vm,
    pattern: Gc<RegExp>,
    text: JsString,
    mut visit: impl FnMut(&mut Vm, &State, Range<u32>) -> JsResult<()>,
) -> JsResult<()> {
    let (state, flags, mut index) = (State::of(vm), pattern.flags(), 0);
    while index <= text.len()
        && let Some(found) = state.search(vm, pattern, text, index, flags.has(b'y'))?
    {
        index = found.end;
        if found.is_empty() {
            index = advance(vm, text, index.into(), flags.is_unicode()) as u32;
        }
        visit(vm, &state, found)?;
        vm.step()?;
    }
    Ok(())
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
