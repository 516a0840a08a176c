//! `RegExp.$1` and its kin, which the standard lacks but old programs use.

use birdstrike_base::touch::TouchKind;
use birdstrike_runtime::{Call, JsResult, NativeSpec, Value, Vm};

use super::captures::LastMatch;
use super::state::State;
use crate::declare::{Member, getter};

const fn input(get: &'static str, set: &'static str) -> Member {
    Member::Accessor(NativeSpec::new(get, 0, get_input), Some(NativeSpec::new(set, 1, set_input)))
}

pub static MEMBERS: &[Member] = &[
    input("get input", "set input"),
    input("get $_", "set $_"),
    getter("get lastMatch", group::<0>),
    getter("get $&", group::<0>),
    getter("get lastParen", last_group),
    getter("get $+", last_group),
    getter("get leftContext", left_context),
    getter("get $`", left_context),
    getter("get rightContext", right_context),
    getter("get $'", right_context),
    getter("get $1", group::<1>),
    getter("get $2", group::<2>),
    getter("get $3", group::<3>),
    getter("get $4", group::<4>),
    getter("get $5", group::<5>),
    getter("get $6", group::<6>),
    getter("get $7", group::<7>),
    getter("get $8", group::<8>),
    getter("get $9", group::<9>),
];

fn get_input(vm: &mut Vm, _: Call) -> JsResult<Value> {
    vm.touch(TouchKind::LegacyRegExp);
    Ok(State::of(vm).input.get().unwrap_or_else(|| vm.intern_text("")).into())
}

fn set_input(vm: &mut Vm, call: Call) -> JsResult<Value> {
    vm.touch(TouchKind::LegacyRegExp);
    let input = vm.to_string(call.argument(0))?;
    State::of(vm).input.set(Some(input));
    Ok(Value::UNDEFINED)
}

/// The part of the last matched text that `select` chooses.
fn part(vm: &mut Vm, select: fn(&LastMatch) -> Option<std::ops::Range<u32>>) -> JsResult<Value> {
    vm.touch(TouchKind::LegacyRegExp);
    let state = State::of(vm);
    let part =
        state.last_match.borrow().as_ref().and_then(|found| Some((found.text, select(found)?)));
    Ok(match part {
        Some((text, range)) => vm.substring(text, range.start, range.end).into(),
        None => vm.intern_text("").into(),
    })
}

fn group<const NUMBER: usize>(vm: &mut Vm, _: Call) -> JsResult<Value> {
    part(vm, |found| found.group(NUMBER))
}

fn last_group(vm: &mut Vm, _: Call) -> JsResult<Value> {
    part(vm, |found| found.group(found.group_count().max(2) - 1))
}

fn left_context(vm: &mut Vm, _: Call) -> JsResult<Value> {
    part(vm, |found| Some(0..found.range().start))
}

fn right_context(vm: &mut Vm, _: Call) -> JsResult<Value> {
    part(vm, |found| Some(found.range().end..found.text.len()))
}
