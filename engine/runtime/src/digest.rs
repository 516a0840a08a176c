//! A structural hash of what a program's globals reach.
//!
//! It covers all that a program could observe, and nothing that depends on the tier: not element
//! kinds, shapes, or how a number is boxed. Cells are numbered as they are met, which captures
//! identity and cycles. What is held weakly is left out.

use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hash, Hasher};

use birdstrike_base::layout::Class;
use rustc_hash::FxHashMap;

use crate::heap::{HeapCell, Storage};
use crate::{Object, Value, Vm};

#[derive(Default)]
struct Digest {
    hasher: DefaultHasher,
    numbers: FxHashMap<Value, usize>,
    unvisited: VecDeque<Value>,
}

impl Vm {
    /// Each global that the program made, by name, with its hash.
    pub fn digest_globals(&mut self) -> Vec<(String, u64)> {
        let global = self.global_object();
        let entries = self.shapes[global.shape()].entries().into_iter();
        let properties =
            entries.map(|entry| (entry.key, global.read_named(entry))).filter(|(key, property)| {
                let is_original = !property.is_writable()
                    || property.stored.as_object().is_some_and(Object::is_builtin);
                !(is_original && self.realm.library_keys.contains(key))
            });
        let mut globals: Vec<_> =
            properties.map(|(key, property)| (key.to_text(), false, property.stored)).collect();
        globals.extend(
            self.realm.lexicals.iter().map(|(key, cell)| (key.to_text(), true, cell.value())),
        );
        globals.sort_by(|a, b| (&a.0, a.1).cmp(&(&b.0, b.1)));

        let mut digest = Digest::default();
        let hash_global = |(name, _, value)| {
            digest.add(self, value);
            while let Some(cell) = digest.unvisited.pop_front() {
                digest.add_contents(self, cell);
            }
            (name, std::mem::take(&mut digest.hasher).finish())
        };
        globals.into_iter().map(hash_global).collect()
    }
}

impl Digest {
    fn add(&mut self, vm: &mut Vm, value: Value) {
        if let Some(string) = value.as_string() {
            string.len().hash(&mut self.hasher);
            string.units(vm).iter().for_each(|unit| unit.hash(&mut self.hasher));
        } else if let Some(integer) = value.as_bigint() {
            (*integer).hash(&mut self.hasher);
        } else if let Some(cell) = value.as_cell() {
            let next = self.numbers.len();
            let number = *self.numbers.entry(value).or_insert(next);
            self.unvisited.extend((number == next).then_some(value));
            (cell.class(), number).hash(&mut self.hasher);
        } else {
            value.as_number().map_or(value, Value::number).hash(&mut self.hasher);
        }
    }

    fn add_contents(&mut self, vm: &mut Vm, cell: Value) {
        if let Some(storage) = Storage::of(cell) {
            storage.iter().for_each(|value| self.add(vm, value));
        }
        if let Some(symbol) = cell.as_symbol() {
            (symbol.hash(), symbol.is_registered()).hash(&mut self.hasher);
        }
        let Some(object) = cell.as_object() else { return };
        object.function_name().hash(&mut self.hasher);
        if object.is_builtin() {
            return;
        }
        self.add(vm, object.prototype(vm).into());
        vm.shapes[object.shape()].extensible.hash(&mut self.hasher);
        let state = match object.class() {
            Class::Closure | Class::NativeFunction | Class::Proxy | Class::CallableProxy => {
                vec![object.internal(1)]
            }
            Class::BooleanWrapper
            | Class::NumberWrapper
            | Class::SymbolWrapper
            | Class::BigIntWrapper
            | Class::Date => vec![object.internal(0)],
            Class::Slotted => {
                object.class_name().hash(&mut self.hasher);
                object.internal(0).as_cell().map_or(Vec::new(), HeapCell::observable_slots)
            }
            Class::DataView | Class::TypedArray => object.view_state().into(),
            Class::ArrayBuffer => {
                let (storage, words) = (object.buffer_storage(), object.byte_length().div_ceil(8));
                storage.words()[..words as usize]
                    .iter()
                    .for_each(|word| word.get().hash(&mut self.hasher));
                object.buffer_state().into()
            }
            _ => Vec::new(),
        };
        state.into_iter().for_each(|value| self.add(vm, value));
        let entries = vm.shapes[object.shape()].entries();
        let private_keys = entries.iter().map(|entry| entry.key).filter(|key| key.is_private());
        for key in object.keys(vm).into_iter().chain(private_keys) {
            let Some(property) = object.own_property(vm, key) else { continue };
            (key.stable_hash(), property.attributes.visible()).hash(&mut self.hasher);
            key.as_symbol().inspect(|&symbol| self.add(vm, symbol.into()));
            self.add(vm, property.stored);
        }
    }
}
