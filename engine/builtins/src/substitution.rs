//! Builds a text in which matches are replaced, for strings and for regular expressions.

use std::cell::OnceCell;
use std::ops::Range;

use birdstrike_runtime::{JsResult, JsString, RootedVec, Units, Value, Vm};

use crate::substring::find;
use crate::text::{Builder, unit_at};

#[derive(Clone, Copy)]
pub enum Replacer {
    Function(Value),
    Template(JsString),
    /// A template without a `$`.
    Text(JsString),
}

impl Replacer {
    pub fn new(vm: &mut Vm, replacer: Value) -> JsResult<Replacer> {
        if replacer.as_function().is_some() {
            return Ok(Replacer::Function(replacer));
        }
        let text = vm.to_string(replacer)?;
        let has_dollar = text.units(vm).iter().any(|unit| unit == b'$'.into());
        Ok(if has_dollar { Replacer::Template(text) } else { Replacer::Text(text) })
    }
}

/// Builds a text in which matches are replaced.
pub struct Splicer {
    text: JsString,
    replacer: Replacer,
    result: Builder,
    /// How much of `text` is dealt with.
    copied: usize,
    /// The current match, and then its groups.
    parts: OnceCell<RootedVec<Value>>,
}

impl Splicer {
    pub fn new(text: JsString, replacer: Replacer) -> Splicer {
        Splicer { text, replacer, result: Builder::new(), copied: 0, parts: OnceCell::new() }
    }

    /// Replaces a match, and tells so, if that needs none of its parts.
    #[inline]
    pub fn replace_with_text(&mut self, vm: &mut Vm, found: Range<u32>) -> JsResult<bool> {
        let Replacer::Text(replacement) = self.replacer else { return Ok(false) };
        if found.start as usize >= self.copied {
            self.result.expect(self.text.len() as usize);
            let before = self.text.units(vm).slice(self.copied..found.start as usize);
            self.result.push_units(vm, before)?;
            self.result.push(vm, replacement)?;
            self.copied = found.end as usize;
        }
        Ok(true)
    }

    pub fn start(&self, vm: &mut Vm, matched: JsString) {
        let parts = self.parts.get_or_init(|| vm.root(Vec::with_capacity(8)));
        parts.clear();
        parts.push(matched.into());
    }

    fn parts(&self) -> &RootedVec<Value> {
        self.parts.get().expect("a match has been started")
    }

    /// Takes a string or `undefined`.
    pub fn add_group(&self, vm: &mut Vm, group: Value) -> JsResult<()> {
        self.parts().push(group);
        vm.check_list_length(self.parts().len())
    }

    fn part(&self, number: usize) -> Option<JsString> {
        self.parts().get(number)?.as_string()
    }

    /// Replaces the current match. One that overlaps an earlier one is worked out, but dropped.
    pub fn replace(&mut self, vm: &mut Vm, position: u32, named_groups: Value) -> JsResult<()> {
        let start = position as usize;
        let found = start..start + self.part(0).map_or(0, |matched| matched.len() as usize);
        let (mut result, is_dropped) = (Builder::new(), start < self.copied);
        if !is_dropped {
            std::mem::swap(&mut result, &mut self.result);
            let before = self.text.units(vm).slice(self.copied..start);
            result.push_units(vm, before)?;
            self.copied = found.end;
        }
        match self.replacer {
            Replacer::Template(template) | Replacer::Text(template) => {
                self.substitute(vm, &mut result, template, found, named_groups)?;
            }
            Replacer::Function(function) => {
                self.parts().push(position.into());
                self.parts().push(self.text.into());
                if !named_groups.is_undefined() {
                    self.parts().push(named_groups);
                }
                let replacement = vm.call(function, Value::UNDEFINED, &self.parts().as_slice())?;
                let replacement = vm.to_string(replacement)?;
                result.push(vm, replacement)?;
            }
        }
        if !is_dropped {
            self.result = result;
        }
        Ok(())
    }

    /// The standard's GetSubstitution.
    fn substitute(
        &self,
        vm: &mut Vm,
        result: &mut Builder,
        template: JsString,
        found: Range<usize>,
        named_groups: Value,
    ) -> JsResult<()> {
        let names =
            (!named_groups.is_undefined()).then(|| vm.to_object(named_groups)).transpose()?;
        let (units, text, mut next) = (template.units(vm), self.text.units(vm), 0);
        let byte_at = |index| u8::try_from(unit_at(units, index)?).ok();
        let digit_at = |index| Some(char::from(byte_at(index)?).to_digit(10)? as usize);
        let is_group = |number: &usize| (1..self.parts().len()).contains(number);
        while let Some(dollar) = find(units, Units::Latin1(b"$"), next) {
            result.push_units(vm, units.slice(next..dollar))?;
            next = dollar + 2;
            let (one_digit, second) = (digit_at(dollar + 1), digit_at(dollar + 2));
            let two_digits = one_digit.zip(second).map(|(tens, ones)| tens * 10 + ones);
            next += usize::from(two_digits.as_ref().is_some_and(is_group));
            let whole = (byte_at(dollar + 1) == Some(b'&')).then_some(0);
            if let Some(number) =
                two_digits.filter(is_group).or(one_digit.filter(is_group)).or(whole)
            {
                self.part(number).map_or(Ok(()), |part| result.push(vm, part))?;
                continue;
            }
            match (byte_at(dollar + 1), names) {
                (Some(b'$'), _) => result.push_ascii(vm, "$")?,
                (Some(b'`'), _) => result.push_units(vm, text.slice(0..found.start))?,
                (Some(b'\''), _) => {
                    result.push_units(vm, text.slice(found.end.min(text.len())..text.len()))?;
                }
                (Some(b'<'), Some(names))
                    if let Some(end) = find(units, Units::Latin1(b">"), next) =>
                {
                    let name = vm.substring(template, next as u32, end as u32);
                    let key = vm.string_key(name);
                    let group = vm.get(names.into(), key)?;
                    if !group.is_undefined() {
                        let group = vm.to_string(group)?;
                        result.push(vm, group)?;
                    }
                    next = end + 1;
                }
                _ => {
                    result.push_ascii(vm, "$")?;
                    next = dollar + 1;
                }
            }
        }
        result.push_units(vm, units.slice(next..units.len()))
    }

    pub fn finish(mut self, vm: &mut Vm) -> JsResult<Value> {
        if self.copied == 0 && self.result.units().is_empty() {
            return Ok(self.text.into());
        }
        let text = self.text.units(vm);
        self.result.push_units(vm, text.slice(self.copied.min(text.len())..text.len()))?;
        self.result.finish(vm)
    }
}
