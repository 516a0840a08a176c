//! `replace` and `replaceAll`.

use std::ops::Range;

use birdstrike_runtime::{Call, JsResult, Units, Value, Vm};

use super::delegate::{delegate, require_global_flag};
use super::search::string_and_pattern;
use crate::regexp;
use crate::substitution::{Replacer, Splicer};
use crate::substring::find;

/// The matches that do not overlap, from left to right.
pub(super) fn matches<'a>(
    text: Units<'a>,
    pattern: Units<'a>,
) -> impl Iterator<Item = Range<usize>> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let start = find(text, pattern, from)?;
        from = start + pattern.len().max(1);
        Some(start..start + pattern.len())
    })
}

pub fn replace(vm: &mut Vm, call: Call) -> JsResult<Value> {
    replace_first(vm, call, 1)
}

pub fn replace_all(vm: &mut Vm, call: Call) -> JsResult<Value> {
    require_global_flag(vm, call)?;
    replace_first(vm, call, usize::MAX)
}

fn replace_first(vm: &mut Vm, call: Call, count: usize) -> JsResult<Value> {
    if let (Some(text), Some(regexp)) = (call.this.as_string(), call.argument(0).as_object())
        && regexp::as_standard(vm, regexp).is_some()
    {
        return regexp::replace_in(vm, regexp, text, call.argument(1));
    }
    if let Some(result) = delegate(vm, call, vm.symbols.replace, &[call.this, call.argument(1)])? {
        return Ok(result);
    }
    let (text, pattern) = string_and_pattern(vm, call)?;
    let replacer = Replacer::new(vm, call.argument(1))?;
    let mut splicer = Splicer::new(text, replacer);
    for range in matches(text.units(vm), pattern.units(vm)).take(count) {
        if !splicer.replace_with_text(vm, range.start as u32..range.end as u32)? {
            splicer.start(vm, pattern);
            splicer.replace(vm, range.start as u32, Value::UNDEFINED)?;
        }
        vm.step()?;
    }
    splicer.finish(vm)
}
