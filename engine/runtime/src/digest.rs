//! A structural hash of what a program's globals reach.
//!
//! It covers all that a program could observe, and nothing that depends on the tier: not element
//! kinds, shapes, or how a number is boxed. Cells are numbered as they are met, which captures
//! identity and cycles. Of what is held weakly, it has only the entries of weak maps and sets whose
//! keys it has met in another way, since only those are surely alive.

use std::collections::VecDeque;
use std::hash::{DefaultHasher, Hash, Hasher};

use birdstrike_base::layout::Class;
use rustc_hash::FxHashMap;

use crate::heap::{Gc, HeapCell, Storage};
use crate::{Object, PropertyKey, Value, Vm, WeakTable};

#[derive(Default)]
struct Digest {
    hasher: DefaultHasher,
    numbers: FxHashMap<Value, usize>,
    unvisited: VecDeque<Value>,
    /// Those that the current global reaches.
    weak_tables: Vec<Gc<WeakTable>>,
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
        globals
            .into_iter()
            .map(|(name, _, value)| (name, digest.hash_all_from(self, value)))
            .collect()
    }

    /// A hash of all that `value` reaches.
    pub(crate) fn digest(&mut self, value: Value) -> u64 {
        Digest::default().hash_all_from(self, value)
    }
}

impl Digest {
    fn hash_all_from(&mut self, vm: &mut Vm, value: Value) -> u64 {
        self.add(vm, value);
        self.add_unvisited(vm);
        while let Some(table) = self.weak_tables.pop() {
            self.add_weak_entries(vm, table);
            self.add_unvisited(vm);
        }
        std::mem::take(&mut self.hasher).finish()
    }

    fn add(&mut self, vm: &mut Vm, value: Value) {
        if let Some(string) = value.as_string() {
            string.len().hash(&mut self.hasher);
            string.units(vm).iter().for_each(|unit| unit.hash(&mut self.hasher));
        } else if let Some(integer) = value.as_bigint() {
            integer.value().hash(&mut self.hasher);
        } else if let Some(cell) = value.as_cell() {
            let next = self.numbers.len();
            let number = *self.numbers.entry(value).or_insert(next);
            self.unvisited.extend((number == next).then_some(value));
            (cell.class(), number).hash(&mut self.hasher);
        } else {
            value.as_number().map_or(value, Value::number).hash(&mut self.hasher);
        }
    }

    fn add_unvisited(&mut self, vm: &mut Vm) {
        while let Some(cell) = self.unvisited.pop_front() {
            self.add_contents(vm, cell);
        }
    }

    fn add_weak_entries(&mut self, vm: &mut Vm, table: Gc<WeakTable>) {
        let numbered = |(key, value)| Some((*self.numbers.get(&key)?, value));
        let mut entries: Vec<_> = table.entries().into_iter().filter_map(numbered).collect();
        entries.sort_unstable_by_key(|&(number, _)| number);
        for (number, value) in entries {
            number.hash(&mut self.hasher);
            self.add(vm, value);
        }
    }

    fn add_contents(&mut self, vm: &mut Vm, cell: Value) {
        self.weak_tables.extend(Gc::of(cell));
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
            | Class::StringWrapper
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
        object.make_lazy_properties(vm, None);
        let entries = vm.shapes[object.shape()].entries();
        // Implicit elements can be billions, and are hashed with their buffer or their string.
        let indices = object.stored_indices();
        let length = (object.class() == Class::Array).then_some(vm.names.length);
        let named = entries.iter().map(|entry| entry.key);
        let in_order =
            named.clone().filter(|key| !key.is_symbol()).chain(named.filter(|key| key.is_symbol()));
        for key in indices.into_iter().map(PropertyKey::index).chain(length).chain(in_order) {
            let Some(property) = object.own_property(vm, key) else { continue };
            (key.stable_hash(), property.attributes.visible()).hash(&mut self.hasher);
            key.as_symbol().inspect(|&symbol| self.add(vm, symbol.into()));
            self.add(vm, property.stored);
        }
    }
}
