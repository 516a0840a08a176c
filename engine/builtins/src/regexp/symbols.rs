//! The methods through which strings match and search, and what all that strings call share.

use birdstrike_regexp::Flags;
use birdstrike_runtime::heap::{Field, Trace};
use birdstrike_runtime::{Call, InternalSlots, Intrinsic, JsResult, JsString, Object, Value, Vm};

use super::exec::{
    as_standard, exec, for_each_match, last_index, set_last_index, take_matched, this_and_text,
};
use crate::declare::Member;
use crate::iterator::next;
use crate::operations::{construct, get_named, species_constructor};

pub static ITERATOR_MEMBERS: &[Member] = &[next!(step), Member::Tag("RegExp String Iterator")];

pub(super) fn flags_text(vm: &mut Vm, regexp: Object) -> JsResult<JsString> {
    let flags = get_named(vm, regexp.into(), "flags")?;
    vm.to_string(flags)
}

/// The flags that the `flags` property gives.
pub fn flags_of(vm: &mut Vm, regexp: Object) -> JsResult<Flags> {
    match as_standard(vm, regexp) {
        Some(pattern) => Ok(pattern.flags()),
        None => Ok(Flags::among(flags_text(vm, regexp)?.units(vm).iter())),
    }
}

pub(super) fn species_of(vm: &mut Vm, regexp: Object) -> JsResult<Object> {
    Ok(species_constructor(vm, regexp)?.unwrap_or_else(|| vm.intrinsic(Intrinsic::RegExp)))
}

pub(super) fn append(vm: &mut Vm, array: Object, value: Value) -> JsResult<()> {
    vm.check_list_length(array.length() as usize + 1)?;
    array.push(vm, value);
    Ok(())
}

pub fn r#match(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (regexp, text) = this_and_text(vm, call)?;
    let flags = flags_of(vm, regexp)?;
    if !flags.has(b'g') {
        return Ok(exec(vm, regexp, text)?.map_or(Value::NULL, |found| found.to_value(vm)));
    }
    set_last_index(vm, regexp, 0)?;
    let matches = vm.new_array(&[]);
    if let Some(pattern) = as_standard(vm, regexp) {
        for_each_match(vm, pattern, text, |vm, _, range| {
            let matched = vm.substring(text, range.start, range.end);
            append(vm, matches, matched.into())
        })?;
    } else {
        while let Some(found) = exec(vm, regexp, text)? {
            let matched = take_matched(vm, regexp, text, &found, flags.is_unicode())?;
            append(vm, matches, matched.into())?;
            vm.step()?;
        }
    }
    Ok(if matches.length() == 0 { Value::NULL } else { matches.into() })
}

#[derive(Trace)]
struct MatchIterator {
    /// `None` once the iterator has ended.
    regexp: Field<Option<Object>>,
    text: JsString,
    flags: Flags,
}

impl InternalSlots for MatchIterator {
    const NAME: &'static str = "RegExp String Iterator";

    fn observable(&self) -> Vec<Value> {
        vec![self.regexp.get().into(), self.text.into()]
    }
}

pub fn match_all(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (regexp, text) = this_and_text(vm, call)?;
    let (species, flags) = (species_of(vm, regexp)?, flags_text(vm, regexp)?);
    let matcher = construct(vm, species, &[regexp.into(), flags.into()])?;
    let index = last_index(vm, regexp)?;
    set_last_index(vm, matcher, index)?;
    let (regexp, flags) = (Field::new(Some(matcher)), Flags::among(flags.units(vm).iter()));
    let prototype = vm.intrinsic(Intrinsic::RegExpStringIteratorPrototype);
    Ok(vm.new_object_with(prototype, MatchIterator { regexp, text, flags }).into())
}

fn step(vm: &mut Vm, this: Value) -> JsResult<Option<Value>> {
    let iterator = vm.require_slots::<MatchIterator>(this)?;
    let Some(regexp) = iterator.regexp.get() else { return Ok(None) };
    let found = exec(vm, regexp, iterator.text)?;
    match &found {
        Some(found) if iterator.flags.has(b'g') => {
            take_matched(vm, regexp, iterator.text, found, iterator.flags.is_unicode())?;
        }
        _ => iterator.regexp.set(None),
    }
    Ok(found.map(|found| found.to_value(vm)))
}

pub fn search(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (regexp, text) = this_and_text(vm, call)?;
    let key = vm.names.last_index;
    let swap = |vm: &mut Vm, wanted: Value| -> JsResult<Value> {
        let current = vm.get(call.this, key)?;
        if !vm.same_value(current, wanted) {
            vm.set(call.this, key, wanted, true)?;
        }
        Ok(current)
    };
    let previous = swap(vm, Value::int(0))?;
    let found = exec(vm, regexp, text)?;
    swap(vm, previous)?;
    found.map_or(Ok(Value::int(-1)), |found| found.index(vm))
}
