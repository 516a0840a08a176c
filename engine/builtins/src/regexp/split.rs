//! `RegExp.prototype[Symbol.split]`.

use birdstrike_regexp::Flags;
use birdstrike_runtime::heap::Gc;
use birdstrike_runtime::{Call, JsResult, JsString, Object, Units, Value, Vm};

use super::RegExp;
use super::exec::{advance, as_standard, exec, last_index, set_last_index, this_and_text};
use super::state::State;
use super::symbols::{append, flags_text, species_of};
use crate::operations::{construct, optional};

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
        && let Some(pattern) = as_standard(vm, regexp)
    {
        let parts = Parts::new(vm, call, text)?;
        return split_by_searching(vm, pattern, parts);
    }
    let (species, mut flags) = (species_of(vm, regexp)?, flags_text(vm, regexp)?);
    let given = Flags::among(flags.units(vm).iter());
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
fn split_by_searching(vm: &mut Vm, pattern: Gc<RegExp>, mut parts: Parts) -> JsResult<Value> {
    let (state, text, mut index) = (State::of(vm), parts.text, 0);
    while index < text.len()
        && !parts.is_full()
        && let Some(found) = state.find(vm, pattern, text, index, false)?
        && found.range().start < text.len()
    {
        vm.step()?;
        index = found.range().end;
        if index == parts.start {
            index = advance(vm, text, index.into(), pattern.flags().is_unicode()) as u32;
            continue;
        }
        parts.cut(vm, found.range())?;
        for number in 1..found.group_count() {
            let group = found.group_text(vm, number);
            parts.add(vm, group)?;
        }
    }
    parts.finish(vm)
}
