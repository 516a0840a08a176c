//! `RegExp.prototype[Symbol.replace]`.

use birdstrike_runtime::{Call, JsResult, JsString, Object, Value, Vm};

use super::exec::{
    Found, as_standard, exec, for_each_match, set_last_index, take_matched, this_and_text,
};
use super::symbols::flags_of;
use crate::substitution::{Replacer, Splicer};

pub fn replace(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (regexp, text) = this_and_text(vm, call)?;
    replace_in(vm, regexp, text, call.argument(1))
}

pub fn replace_in(vm: &mut Vm, regexp: Object, text: JsString, replacer: Value) -> JsResult<Value> {
    let (replacer, flags) = (Replacer::new(vm, replacer)?, flags_of(vm, regexp)?);
    let mut splicer = Splicer::new(text, replacer);
    if !flags.has(b'g') {
        exec(vm, regexp, text)?.map(|found| splice(vm, &mut splicer, text, &found)).transpose()?;
        return splicer.finish(vm);
    }
    set_last_index(vm, regexp, 0)?;
    match as_standard(vm, regexp) {
        Some(pattern) if matches!(replacer, Replacer::Text(_) | Replacer::Template(_)) => {
            for_each_match(vm, pattern, text, |vm, state, range| {
                if splicer.replace_with_text(vm, range)? {
                    return Ok(());
                }
                let found = Found::Builtin(state.found().copy());
                splice(vm, &mut splicer, text, &found)
            })?;
        }
        _ => search_then_splice(vm, &mut splicer, text, regexp, flags.is_unicode())?,
    }
    splicer.finish(vm)
}

/// As the standard has it, the program's function runs only when all matches are found.
fn search_then_splice(
    vm: &mut Vm,
    splicer: &mut Splicer,
    text: JsString,
    regexp: Object,
    is_unicode: bool,
) -> JsResult<()> {
    let results = vm.root(Vec::new());
    while let Some(found) = exec(vm, regexp, text)? {
        results.push(found.clone());
        take_matched(vm, regexp, text, &found, is_unicode)?;
        vm.check_list_length(results.len() * size_of::<Found>() / size_of::<Value>())?;
        vm.step()?;
    }
    results.as_slice().iter().try_for_each(|found| splice(vm, splicer, text, found))
}

#[inline]
fn splice(vm: &mut Vm, splicer: &mut Splicer, text: JsString, found: &Found) -> JsResult<()> {
    if let Found::Builtin(found) = found
        && splicer.replace_with_text(vm, found.range())?
    {
        return Ok(());
    }
    let (count, matched) = (found.group_count(vm)?, found.matched(vm)?);
    let index = found.index(vm)?;
    let position = text.len().min(vm.to_integer(index)? as u32);
    splicer.start(vm, matched);
    for number in 1..=count {
        let group = found.part(vm, number)?;
        let group = if group.is_undefined() { group } else { vm.to_string(group)?.into() };
        splicer.add_group(vm, group)?;
    }
    let named_groups = found.named_groups(vm)?;
    splicer.replace(vm, position, named_groups)
}
