//! A match of the standard `exec`, and the objects in which programs see it.

use std::ops::Range;

use birdstrike_base::layout::Class;
use birdstrike_regexp::UNSET;
use birdstrike_runtime::heap::{Gc, Trace};
use birdstrike_runtime::{Attributes, JsString, Object, Property, PropertyKey, Value, Vm};
use smallvec::SmallVec;

use super::RegExp;
use super::state::State;

#[derive(Trace)]
pub struct Match {
    pattern: Gc<RegExp>,
    pub text: JsString,
    /// The start and the end of each group.
    bounds: SmallVec<[u32; 10]>,
}

impl Clone for Match {
    /// Copies the bounds as one block, which a derived method would not.
    #[inline]
    fn clone(&self) -> Match {
        Match::new(self.pattern, self.text, &self.bounds)
    }
}

fn add(vm: &mut Vm, object: Object, key: PropertyKey, value: Value) {
    object.add_named(vm, key, Property::data(value, Attributes::DEFAULT));
}

impl Match {
    #[inline]
    pub fn new(pattern: Gc<RegExp>, text: JsString, bounds: &[u32]) -> Match {
        Match { pattern, text, bounds: SmallVec::from_slice(bounds) }
    }

    /// Like assigning a new one, but keeps its memory.
    #[inline]
    pub fn become_of(&mut self, pattern: Gc<RegExp>, text: JsString, bounds: &[u32]) {
        (self.pattern, self.text) = (pattern, text);
        if self.bounds.len() != bounds.len() {
            self.bounds.resize(bounds.len(), 0);
        }
        match (&mut self.bounds[..], bounds) {
            // Most patterns have no group, and a copy of unknown length is a call.
            ([start, end], &[new_start, new_end]) => (*start, *end) = (new_start, new_end),
            (own, _) => own.copy_from_slice(bounds),
        }
    }

    #[inline]
    pub fn range(&self) -> Range<u32> {
        self.bounds[0]..self.bounds[1]
    }

    /// The whole match counts as group 0.
    pub fn group_count(&self) -> usize {
        self.bounds.len() / 2
    }

    /// `None` if the group took no part, or does not exist.
    #[inline]
    pub fn group(&self, number: usize) -> Option<Range<u32>> {
        let bounds = self.bounds.get(2 * number..2 * number + 2)?;
        (bounds[0] != UNSET).then(|| bounds[0]..bounds[1])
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
        let mut parts = SmallVec::<[Value; 16]>::new();
        (0..self.group_count()).for_each(|number| parts.push(self.group_text(vm, number)));
        let groups = self.by_name(vm, |_, number| parts[number]);
        let properties = [self.range().start.into(), self.text.into(), groups];
        let array = State::of(vm).result.instantiate_array(vm, &properties, &parts);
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
