//! The methods through which those of strings use a regular expression.

use std::cell::Cell;

use birdstrike_runtime::{
    Call, InternalSlots, Intrinsic, JsResult, JsString, Object, Units, Value, Vm,
};

use super::exec::{
    advance, as_standard, exec, group_text, last_index, set_last_index, take_matched, this_and_text,
};
use super::flags::Flags;
use super::pattern::Pattern;
use super::state::State;
use crate::closure::trace_fields;
use crate::declare::Member;
use crate::iterator::next;
use crate::operations::{construct, get_named, optional, species_constructor};
use crate::string::replace::{Replacer, Splicer};

pub static ITERATOR_MEMBERS: &[Member] = &[next!(step), Member::Tag("RegExp String Iterator")];

fn flags_text(vm: &mut Vm, regexp: Object) -> JsResult<JsString> {
    let flags = get_named(vm, regexp.into(), "flags")?;
    vm.to_string(flags)
}

/// The flags that the `flags` property gives.
pub fn flags_of(vm: &mut Vm, regexp: Object) -> JsResult<Flags> {
    match as_standard(vm, regexp) {
        Some(slots) => Ok(slots.pattern.get().flags),
        None => Ok(Flags::among(flags_text(vm, regexp)?.units(vm))),
    }
}

fn species_of(vm: &mut Vm, regexp: Object) -> JsResult<Object> {
    Ok(species_constructor(vm, regexp)?.unwrap_or_else(|| vm.intrinsic(Intrinsic::RegExp)))
}

fn append(vm: &mut Vm, array: Object, value: Value) -> JsResult<()> {
    array.push(vm, value);
    vm.check_list_length(array.length() as usize)
}

pub fn r#match(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (regexp, text) = this_and_text(vm, call)?;
    let flags = flags_of(vm, regexp)?;
    if !flags.has(b'g') {
        return Ok(exec(vm, regexp, text)?.map_or(Value::NULL, |found| found.to_value(vm)));
    }
    set_last_index(vm, regexp, 0)?;
    let matches = vm.new_array(&[]);
    while let Some(found) = exec(vm, regexp, text)? {
        let matched = take_matched(vm, regexp, text, &found, flags.is_unicode())?;
        append(vm, matches, matched.into())?;
        vm.step()?;
    }
    Ok(if matches.length() == 0 { Value::NULL } else { matches.into() })
}

struct MatchIterator {
    /// `None` once the iterator has ended.
    regexp: Cell<Option<Object>>,
    text: JsString,
    flags: Flags,
}

trace_fields!(MatchIterator: regexp, text);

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
    let (regexp, flags) = (Cell::new(Some(matcher)), Flags::among(flags.units(vm)));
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

pub fn replace(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (regexp, text) = this_and_text(vm, call)?;
    let (replacer, flags) = (Replacer::new(vm, call.argument(1))?, flags_of(vm, regexp)?);
    if flags.has(b'g') {
        set_last_index(vm, regexp, 0)?;
    }
    let (mut results, roots) = (Vec::new(), vm.root(Vec::new()));
    while let Some(found) = exec(vm, regexp, text)? {
        found.keep_in(&roots);
        let found = &*results.push_mut(found);
        if !flags.has(b'g') {
            break;
        }
        take_matched(vm, regexp, text, found, flags.is_unicode())?;
        vm.check_list_length(results.len() * 8)?;
        vm.step()?;
    }
    if results.is_empty() {
        return Ok(text.into());
    }
    let mut splicer = Splicer::new(vm, text, replacer);
    for found in results {
        let (count, matched) = (found.group_count(vm)?, found.matched(vm)?);
        let index = found.index(vm)?;
        let position = text.len().min(vm.to_integer(index)? as u32);
        splicer.start(matched);
        for number in 1..=count {
            let group = found.part(vm, number)?;
            let group = if group.is_undefined() { group } else { vm.to_string(group)?.into() };
            splicer.add_group(vm, group)?;
        }
        let named_groups = found.named_groups(vm)?;
        splicer.replace(vm, position, named_groups)?;
    }
    splicer.finish(vm)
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

/// The result of `split` in the making.
struct Parts {
    text: JsString,
    array: Object,
    limit: u32,
    /// Where the next part starts.
    start: u32,
}

impl Parts {
    fn new(vm: &mut Vm, call: Call, text: JsString) -> JsResult<Parts> {
        let limit = optional(call, 1).map_or(Ok(u32::MAX), |limit| vm.to_uint32(limit))?;
        Ok(Parts { text, array: vm.new_array(&[]), limit, start: 0 })
    }

    fn is_full(&self) -> bool {
        self.array.length() == self.limit
    }

    fn add(&self, vm: &mut Vm, value: Value) -> JsResult<()> {
        if self.is_full() { Ok(()) } else { append(vm, self.array, value) }
    }

    /// Adds the part before a separator.
    fn cut(&mut self, vm: &mut Vm, separator: std::ops::Range<u32>) -> JsResult<()> {
        let start = std::mem::replace(&mut self.start, separator.end);
        let part = vm.substring(self.text, start.min(separator.start), separator.start);
        self.add(vm, part.into())
    }

    fn finish(mut self, vm: &mut Vm) -> JsResult<Value> {
        self.cut(vm, self.text.len()..self.text.len())?;
        Ok(self.array.into())
    }
}

pub fn split(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (regexp, text) = this_and_text(vm, call)?;
    if !text.is_empty()
        && call.argument(1).as_object().is_none()
        && let Some(slots) = as_standard(vm, regexp)
    {
        let parts = Parts::new(vm, call, text)?;
        return split_by_searching(vm, &slots.pattern.get(), parts);
    }
    let (species, mut flags) = (species_of(vm, regexp)?, flags_text(vm, regexp)?);
    let given = Flags::among(flags.units(vm));
    if !given.has(b'y') {
        let sticky = vm.intern_units(Units::Latin1(b"y"));
        flags = vm.concat(flags, sticky)?;
    }
    let splitter = construct(vm, species, &[regexp.into(), flags.into()])?;
    let (mut parts, mut index) = (Parts::new(vm, call, text)?, 0);
    if parts.is_full() || (text.is_empty() && exec(vm, splitter, text)?.is_some()) {
        return Ok(parts.array.into());
    }
    while index < text.len() && !parts.is_full() {
        vm.step()?;
        set_last_index(vm, splitter, index.into())?;
        if let Some(found) = exec(vm, splitter, text)?
            && let end = last_index(vm, splitter)?.min(text.len().into()) as u32
            && end != parts.start
        {
            parts.cut(vm, index..end)?;
            let count = if parts.is_full() { 0 } else { found.group_count(vm)? };
            for number in 1..=count.min((parts.limit - parts.array.length()).into()) {
                let group = found.part(vm, number)?;
                parts.add(vm, group)?;
            }
            index = end;
        } else {
            index = advance(vm, text, index.into(), given.is_unicode()) as u32;
        }
    }
    parts.finish(vm)
}

/// The standard tries a sticky copy at each index. Unobserved, one search does the same.
fn split_by_searching(vm: &mut Vm, pattern: &Pattern, mut parts: Parts) -> JsResult<Value> {
    let (state, text, mut index) = (State::of(vm), parts.text, 0);
    while index < text.len()
        && !parts.is_full()
        && let Some(found) = state.find(vm, pattern, text, index as usize, false)
        && found.start() < text.len() as usize
    {
        index = found.end() as u32;
        if index == parts.start {
            index = advance(vm, text, index.into(), pattern.flags.is_unicode()) as u32;
            continue;
        }
        parts.cut(vm, found.start() as u32..index)?;
        for group in &found.captures {
            let group = group_text(vm, text, group.clone());
            parts.add(vm, group)?;
        }
    }
    parts.finish(vm)
}
