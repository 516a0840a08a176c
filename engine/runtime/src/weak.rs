//! What holds values without keeping them alive, and how a collection clears it.
//!
//! Only a full collection clears what a program holds weakly, so all such values are made old at once.
//!
//! The scan of the stack is conservative, so tiers differ in when a value goes. Whatever lets a
//! program see that moment is a touch.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};

use birdstrike_base::touch::TouchKind;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::heap::{Collection, Gc, HeapCell, Trace, Tracer};
use crate::{FunctionInfo, JsResult, Object, Settlement, Value, Vm};

const ENTRY_FOOTPRINT: usize = 32;

/// An object or a symbol that is not registered: what the standard's CanBeHeldWeakly allows.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct WeakKey(HeapCell);

impl From<Gc<FunctionInfo>> for WeakKey {
    fn from(function: Gc<FunctionInfo>) -> WeakKey {
        WeakKey(function.cell())
    }
}

impl Value {
    pub fn as_weak_key(self) -> Option<WeakKey> {
        let is_allowed = self.as_object().is_some()
            || self.as_symbol().is_some_and(|symbol| !symbol.is_registered());
        self.as_cell().filter(|_| is_allowed).map(WeakKey)
    }
}

#[derive(Default)]
pub(crate) struct WeakRoots {
    /// The targets that weak references have given out since the current job began.
    kept: FxHashSet<WeakKey>,
    tables: Vec<Gc<WeakTable>>,
    references: Vec<Gc<WeakReference>>,
    finalizers: Vec<Gc<Finalizers>>,
    /// Each buffer's typed arrays after its first.
    later_arrays: FxHashMap<Object, Vec<Object>>,
    /// More of them, each after its buffer, that were made since the last collection. Most die young.
    young_arrays: Vec<(Object, Object)>,
}

fn tenure(value: impl Into<Value>) {
    value.into().as_cell().inspect(|cell| cell.tenure());
}

impl WeakRoots {
    pub(crate) fn add_later_array(&mut self, buffer: Object, array: Object) {
        self.young_arrays.push((buffer, array));
    }

    pub(crate) fn later_arrays(&mut self, buffer: Object) -> impl Iterator<Item = &Object> {
        for (buffer, array) in self.young_arrays.drain(..) {
            tenure(array);
            self.later_arrays.entry(buffer).or_default().push(array);
        }
        self.later_arrays.get(&buffer).into_iter().flatten()
    }

    /// Runs between marking and sweeping, in every collection.
    pub(crate) fn drop_unmarked_young_arrays(&mut self) {
        for (buffer, array) in self.young_arrays.drain(..).filter(|it| it.1.cell().is_marked()) {
            self.later_arrays.entry(buffer).or_default().push(array);
        }
    }

    /// The standard's ClearKeptObjects.
    #[inline]
    pub(crate) fn clear_kept_values(&mut self) {
        if !self.kept.is_empty() {
            self.kept = FxHashSet::default();
        }
    }
}

#[allow(unsafe_code)]
// SAFETY: the other fields are weak. `drop_weakly_held` takes out what is not marked.
unsafe impl Trace for WeakRoots {
    fn trace(&self, tracer: &mut Tracer) {
        if tracer.collection == Collection::Full {
            self.kept.iter().for_each(|key| key.0.trace(tracer));
        }
    }
}

impl Vm {
    /// Runs between marking and sweeping, in a full collection.
    pub(crate) fn drop_weakly_held(&mut self) {
        let WeakRoots { tables, references, finalizers, later_arrays, .. } = &mut self.weak;
        later_arrays.retain(|_, arrays| {
            arrays.retain(|array| array.cell().is_marked());
            !arrays.is_empty()
        });
        tables.retain(|table| table.cell().is_marked());
        tables.iter().for_each(|table| table.0.borrow_mut().retain(|key, _| key.0.is_marked()));
        references.retain(|reference| {
            reference.0.set(reference.0.get().filter(|target| target.0.is_marked()));
            reference.cell().is_marked() && reference.0.get().is_some()
        });
        finalizers.retain(|finalizers| finalizers.cell().is_marked());
        for finalizers in finalizers.clone() {
            if finalizers.registrations.borrow_mut().note_dead_targets() {
                self.enqueue_job(run_finalizers, finalizers.into());
            }
        }
    }
}

/// The entries of a `WeakMap` or a `WeakSet`. A value lives only as long as its key.
#[derive(Default)]
pub struct WeakTable(RefCell<FxHashMap<WeakKey, Value>>);

impl WeakTable {
    pub fn new(vm: &mut Vm) -> Gc<WeakTable> {
        let table = Gc::new(&mut vm.heap, WeakTable::default());
        tenure(table);
        vm.weak.tables.push(table);
        table
    }

    pub fn get(&self, key: WeakKey) -> Option<Value> {
        self.0.borrow().get(&key).copied()
    }

    pub fn insert(&self, vm: &mut Vm, key: WeakKey, value: Value) {
        tenure(key.0);
        tenure(value);
        if self.0.borrow_mut().insert(key, value).is_none() {
            vm.heap.account(ENTRY_FOOTPRINT);
        }
    }

    /// In no fixed order.
    pub(crate) fn entries(&self) -> Vec<(Value, Value)> {
        self.0.borrow().iter().map(|(key, &value)| (key.0.into(), value)).collect()
    }

    pub fn remove(&self, key: WeakKey) -> bool {
        self.0.borrow_mut().remove(&key).is_some()
    }
}

#[allow(unsafe_code)]
// SAFETY: `drop_weakly_held` takes out the entries whose keys are not marked. An entry is old
// from the start, and so needs no barrier.
unsafe impl Trace for WeakTable {
    fn trace(&self, tracer: &mut Tracer) {
        let entries = self.0.borrow();
        tracer.owns(entries.len() * ENTRY_FOOTPRINT);
        entries.iter().for_each(|(key, &value)| tracer.ephemeron(key.0, value));
    }
}

/// The target of a `WeakRef`.
pub struct WeakReference(Cell<Option<WeakKey>>);

impl WeakReference {
    pub fn new(vm: &mut Vm, target: WeakKey) -> Gc<WeakReference> {
        let reference = Gc::new(&mut vm.heap, WeakReference(Cell::new(Some(target))));
        tenure(reference);
        tenure(target.0);
        vm.weak.references.push(reference);
        vm.weak.kept.insert(target);
        reference
    }

    /// The standard's WeakRefDeref.
    pub fn target(&self, vm: &mut Vm) -> Value {
        let target = self.0.get();
        if target.is_none_or(|target| vm.weak.kept.insert(target)) {
            vm.touch(TouchKind::WeakReference);
        }
        target.map_or(Value::UNDEFINED, |target| target.0.into())
    }
}

#[allow(unsafe_code)]
// SAFETY: `drop_weakly_held` clears a target that is not marked.
unsafe impl Trace for WeakReference {
    fn trace(&self, _: &mut Tracer) {}
}

/// The state of a `FinalizationRegistry`.
pub struct Finalizers {
    callback: Value,
    registrations: RefCell<Registrations>,
}

#[derive(Default)]
struct Registrations {
    count: u64,
    /// By their serial numbers.
    all: BTreeMap<u64, Registration>,
    by_token: FxHashMap<WeakKey, Vec<u64>>,
    /// Those whose targets have gone. Some may have been unregistered since.
    due: VecDeque<u64>,
}

struct Registration {
    target: Option<WeakKey>,
    held: Value,
}

impl Registrations {
    /// Tells whether any target has gone.
    fn note_dead_targets(&mut self) -> bool {
        let Registrations { all, by_token, due, .. } = self;
        by_token.retain(|token, serials| {
            serials.retain(|serial| all.contains_key(serial));
            token.0.is_marked() && !serials.is_empty()
        });
        let already_due = due.len();
        for (&serial, registration) in all {
            due.extend(registration.target.take_if(|target| !target.0.is_marked()).map(|_| serial));
        }
        due.len() > already_due
    }

    fn take_due(&mut self) -> Option<Value> {
        std::iter::from_fn(|| self.due.pop_front())
            .find_map(|serial| Some(self.all.remove(&serial)?.held))
    }
}

impl Finalizers {
    pub fn new(vm: &mut Vm, callback: Value) -> Gc<Finalizers> {
        let finalizers =
            Gc::new(&mut vm.heap, Finalizers { callback, registrations: RefCell::default() });
        tenure(finalizers);
        vm.weak.finalizers.push(finalizers);
        finalizers
    }

    pub fn register(&self, vm: &mut Vm, target: WeakKey, held: Value, token: Option<WeakKey>) {
        // Any engine may run the callback at any time from now on, or never.
        vm.touch(TouchKind::WeakReference);
        vm.heap.account(2 * ENTRY_FOOTPRINT);
        token.into_iter().chain([target]).for_each(|key| tenure(key.0));
        tenure(held);
        let mut registrations = self.registrations.borrow_mut();
        registrations.count += 1;
        let serial = registrations.count;
        registrations.all.insert(serial, Registration { target: Some(target), held });
        if let Some(token) = token {
            registrations.by_token.entry(token).or_default().push(serial);
        }
    }

    /// Tells whether anything was registered with the token.
    pub fn unregister(&self, token: WeakKey) -> bool {
        let mut registrations = self.registrations.borrow_mut();
        let serials = registrations.by_token.remove(&token).unwrap_or_default();
        serials.iter().filter_map(|serial| registrations.all.remove(serial)).count() > 0
    }
}

#[allow(unsafe_code)]
// SAFETY: `drop_weakly_held` takes out the targets and the tokens that are not marked. A registration
// is old from the start.
unsafe impl Trace for Finalizers {
    fn trace(&self, tracer: &mut Tracer) {
        self.callback.trace(tracer);
        let all = &self.registrations.borrow().all;
        tracer.owns(all.len() * 2 * ENTRY_FOOTPRINT);
        all.values().for_each(|registration| registration.held.trace(tracer));
    }
}

/// The standard's CleanupFinalizationRegistry.
fn run_finalizers(vm: &mut Vm, finalizers: Value, _: Settlement) -> JsResult<()> {
    let finalizers = Gc::<Finalizers>::of(finalizers).expect("the job has its registry");
    for held in std::iter::from_fn(|| finalizers.registrations.borrow_mut().take_due()) {
        vm.call(finalizers.callback, Value::UNDEFINED, &[held])?;
    }
    Ok(())
}
