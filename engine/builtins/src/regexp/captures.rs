//! A match of the standard `exec`, and the objects in which programs see it.

use std::ops::{Deref, Range};

use birdstrike_base::layout::Class;
use birdstrike_regexp::{Matcher, UNSET};
use birdstrike_runtime::heap::{Gc, Trace};
use birdstrike_runtime::{Attributes, JsString, Object, Property, PropertyKey, Value, Vm};
use smallvec::SmallVec;

use super::RegExp;
use super::state::State;

#[derive(Trace)]
pub struct Match<Bounds = SmallVec<[u32; 10]>> {
    pattern: Gc<RegExp>,
    pub text: JsString,
    /// The start and the end of each group. Anything after those is unused.
    bounds: Bounds,
}

/// Its bounds are the matcher's vector of registers, swapped in, since a copy would slow each search.
pub type LastMatch = Match<Vec<u32>>;

impl Clone for Match {
    /// Copies the bounds as one block, which a derived method would not.
    #[inline]
    fn clone(&self) -> Match {
        self.copy()
    }
}

fn add(vm: &mut Vm, object: Object, key: PropertyKey, value: Value) {
    object.add_named(vm, key, Property::data(value, Attributes::DEFAULT));
}

impl LastMatch {
    /// Makes `last` the matcher's latest match. The matcher gets the registers of the one before.
    #[inline]
    pub fn update(
        last: &mut Option<Self>,
        pattern: Gc<RegExp>,
        text: JsString,
        matcher: &mut Matcher,
    ) {
        let last = last.get_or_insert_with(|| Match { pattern, text, bounds: Vec::new() });
        (last.pattern, last.text) = (pattern, text);
        matcher.swap_registers(&mut last.bounds);
    }
}

impl<Bounds: Deref<Target = [u32]>> Match<Bounds> {
    #[inline]
    pub fn copy(&self) -> Match {
        let bounds = SmallVec::from_slice(self.groups().as_flattened());
        Match { pattern: self.pattern, text: self.text, bounds }
    }

    #[inline]
    fn groups(&self) -> &[[u32; 2]] {
        &self.bounds.as_chunks().0[..self.group_count()]
    }

    #[inline]
    pub fn range(&self) -> Range<u32> {
        self.bounds[0]..self.bounds[1]
    }

    /// The whole match counts as group 0.
    pub fn group_count(&self) -> usize {
        self.pattern.program.group_count()
    }

    /// `None` if the group took no part, or does not exist.
    #[inline]
    pub fn group(&self, number: usize) -> Option<Range<u32>> {
        let &[start, end] = self.groups().get(number)?;
        (start != UNSET).then_some(start..end)
    }

    #[inline]
    pub fn group_text(&self, vm: &mut Vm, number: usize) -> Value {
        let text = |at: Range<u32>| vm.substring(self.text, at.start, at.end).into();
        self.group(number).map_or(Value::UNDEFINED, text)
    }

    /// The `groups` object, or `undefined` for a pattern without names.
    pub fn by_name(&self, vm: &mut Vm, describe: impl Fn(&mut Vm, usize) -> Value) -> Value {
        let names = self.pattern.program.names();
        if names.is_empty() {
            return Value::UNDEFINED;
        }
        let object = vm.new_object_of(Class::Object, None);
        for name in names {
            let mut numbers = name.groups.iter().map(|&number| number as usize);
            let number = numbers.find(|&number| self.group(number).is_some());
            let value = number.map_or(Value::UNDEFINED, |number| describe(vm, number));
            let key = vm.key(&name.text);
            add(vm, object, key, value);
        }
        object.into()
    }

    /// What `exec` returns.
    pub fn to_array(&self, vm: &mut Vm) -> Object {
        let (mut few, mut many) = ([Value::UNDEFINED; 12], Vec::new());
        let parts = few.get_mut(..self.group_count()).unwrap_or_else(|| {
            many = vec![Value::UNDEFINED; self.group_count()];
            &mut many
        });
        for (part, &[start, end]) in parts.iter_mut().zip(self.groups()) {
            if start != UNSET {
                *part = vm.substring(self.text, start, end).into();
            }
        }
        let groups = self.by_name(vm, |_, number| parts[number]);
        let properties = [self.range().start.into(), self.text.into(), groups];
        let array = State::of(vm).result.instantiate_array(vm, &properties, parts);
        if self.pattern.flags().has(b'd') {
            let (key, indices) = (vm.key("indices"), self.indices(vm));
            add(vm, array, key, indices.into());
        }
        array
    }

    fn indices(&self, vm: &mut Vm) -> Object {
        let mut pair = |at: Range<u32>| vm.new_array(&[at.start.into(), at.end.into()]).into();
        let pairs: Vec<_> = (0..self.group_count())
            .map(|number| self.group(number).map_or(Value::UNDEFINED, &mut pair))
            .collect();
        let (indices, groups) = (vm.new_array(&pairs), self.by_name(vm, |_, number| pairs[number]));
        add(vm, indices, vm.names.groups, groups);
        indices
    }
}
