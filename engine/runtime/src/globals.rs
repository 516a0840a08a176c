//! Global variables: the global object's properties, and the `let` and `const` of scripts.
//!
//! Each lives in a cell of its own, which caches and compiled code point at. A cell that stops
//! standing for its name is retired: it holds the hole from then on.

use std::cell::Cell;

use birdstrike_bytecode::GlobalKind;

use crate::heap::{Field, Gc, Heap, PointerFree, Trace};
use crate::{
    Attributes, Descriptor, ErrorKind, JsResult, Object, Property, PropertyKey, Value, Vm, Watch,
};

#[derive(Clone, Copy, PartialEq, Eq, Trace, PointerFree)]
enum Constness {
    /// Declared, but not yet given a value.
    Unassigned,
    Constant,
    Variable,
}

#[derive(Trace)]
#[repr(C)]
pub struct GlobalCell {
    /// The hole before a lexical binding is initialized, and once the cell is retired.
    value: Field<Value>,
    constness: Cell<Constness>,
    writable: bool,
    /// Holds while the cell stands for its name, and, unless it is a variable, keeps its value.
    watch: Field<Option<Gc<Watch>>>,
}

impl GlobalCell {
    fn new(heap: &mut Heap, value: Value, writable: bool) -> Gc<GlobalCell> {
        let is_unassigned = value.is_undefined() || value.is_hole();
        let constness =
            Cell::new(if is_unassigned { Constness::Unassigned } else { Constness::Constant });
        Gc::new(
            heap,
            GlobalCell { value: Field::new(value), constness, writable, watch: Field::new(None) },
        )
    }

    /// The form in which the global object stores a property.
    pub(crate) fn wrap(vm: &mut Vm, property: Property) -> Property {
        let cell = GlobalCell::new(&mut vm.heap, property.stored, property.is_writable());
        Property { stored: cell.into(), attributes: property.attributes.with(Attributes::INDIRECT) }
    }

    #[inline]
    pub fn value(&self) -> Value {
        self.value.get()
    }

    /// Whether a store needs to do nothing but write the value.
    #[inline]
    pub fn is_variable(&self) -> bool {
        self.constness.get() == Constness::Variable
    }

    pub fn watch(&self, vm: &mut Vm) -> Gc<Watch> {
        let watch = self.watch.get().unwrap_or_else(|| Watch::new(&mut vm.heap));
        self.watch.set(Some(watch));
        watch
    }

    fn break_watch(&self, vm: &mut Vm, reason: &'static str) {
        self.watch.take().inspect(|watch| watch.fire(vm, reason));
    }

    #[inline]
    pub(crate) fn assign(&self, vm: &mut Vm, value: Value) {
        self.value.set(value);
        if !self.is_variable() {
            // Even a store of the same value counts, so that hot stores end up direct.
            let is_first =
                self.constness.get() == Constness::Unassigned && self.watch.get().is_none();
            self.constness.set(if is_first || !self.writable {
                Constness::Constant
            } else {
                Constness::Variable
            });
            self.break_watch(vm, "a constant global was assigned");
        }
    }

    pub(crate) fn retire(&self, vm: &mut Vm) {
        self.value.set(Value::HOLE);
        self.constness.set(Constness::Constant);
        self.break_watch(vm, "a global was deleted, redefined or shadowed");
    }
}

/// The inline cache of one global variable access.
#[derive(Trace)]
#[repr(C)]
pub struct GlobalCache {
    pub cell: Field<Option<Gc<GlobalCell>>>,
    pub key: PropertyKey,
}

impl GlobalCache {
    #[inline]
    pub(crate) fn try_load(&self) -> Option<Value> {
        Some(self.cell.get()?.value()).filter(|value| !value.is_hole())
    }

    #[inline]
    pub(crate) fn try_store(&self, value: Value) -> bool {
        self.cell
            .get()
            .filter(|cell| cell.is_variable())
            .map(|cell| cell.value.set(value))
            .is_some()
    }
}

impl Vm {
    #[inline]
    pub fn global_object(&self) -> Object {
        self.realm.global.expect("the global object is made with the engine")
    }

    /// The cell of a lexical binding, or of an own data property of the global object.
    pub fn global_cell(&mut self, key: PropertyKey) -> Option<Gc<GlobalCell>> {
        self.realm.lexicals.get(&key).copied().or_else(|| {
            let global = self.global_object();
            let entry = global
                .find_named(self, key)
                .filter(|entry| !entry.attributes.has(Attributes::ACCESSOR))?;
            global.global_cell(entry)
        })
    }

    fn fill_global_cache(&mut self, cache: &GlobalCache) -> JsResult<Option<Gc<GlobalCell>>> {
        let cell = self.global_cell(cache.key);
        cache.cell.set(cell);
        match cell {
            Some(cell) if cell.value().is_hole() => {
                Err(self.uninitialized_error(&cache.key.to_text()))
            }
            cell => Ok(cell),
        }
    }

    pub fn load_global(&mut self, cache: &GlobalCache, in_typeof: bool) -> JsResult<Value> {
        if let Some(cell) = self.fill_global_cache(cache)? {
            return Ok(cell.value());
        }
        let global = self.global_object();
        if !global.has_property(self, cache.key)? {
            return if in_typeof {
                Ok(Value::UNDEFINED)
            } else {
                Err(self.not_defined_error(cache.key))
            };
        }
        global.get_with_receiver(self, cache.key, global.into())
    }

    pub fn store_global(
        &mut self,
        cache: &GlobalCache,
        value: Value,
        strict: bool,
    ) -> JsResult<()> {
        let global = self.global_object();
        match self.fill_global_cache(cache)? {
            Some(cell) if cell.writable => {
                cell.assign(self, value);
                Ok(())
            }
            Some(_) if self.realm.lexicals.contains_key(&cache.key) => {
                Err(self.const_assignment_error())
            }
            None if strict && !global.has_property(self, cache.key)? => {
                Err(self.not_defined_error(cache.key))
            }
            _ => self.set(global.into(), cache.key, value, strict),
        }
    }

    pub(crate) fn not_defined_error(&mut self, key: PropertyKey) -> crate::Throw {
        self.throw_error(ErrorKind::Reference, &format!("{} is not defined", key.to_text()))
    }

    pub(crate) fn delete_global(&mut self, key: PropertyKey) -> JsResult<bool> {
        Ok(!self.realm.lexicals.contains_key(&key) && self.global_object().delete(self, key)?)
    }

    /// The standard's GlobalDeclarationInstantiation, less the making of functions. What an
    /// `eval` declares can be deleted.
    pub(crate) fn declare_globals(
        &mut self,
        declarations: &[(String, GlobalKind)],
        is_eval: bool,
    ) -> JsResult<()> {
        let global = self.global_object();
        let declarations: Vec<_> =
            declarations.iter().map(|(name, kind)| (self.key(name), *kind)).collect();
        for &(key, kind) in &declarations {
            self.check_declaration(key, kind)?;
        }
        let attributes = Attributes::DEFAULT.with_if(Attributes::CONFIGURABLE, is_eval);
        for (key, kind) in declarations {
            let existing = global.find_named(self, key);
            if matches!(kind, GlobalKind::Let | GlobalKind::Const) {
                if let Some(shadowed) = existing {
                    // Caches of the name must miss, but the property stays.
                    let property = global.read_named(shadowed);
                    global.global_cell(shadowed).inspect(|cell| cell.retire(self));
                    global.set_slot(shadowed.slot, GlobalCell::wrap(self, property).stored);
                }
                let cell = GlobalCell::new(&mut self.heap, Value::HOLE, kind == GlobalKind::Let);
                self.realm.lexicals.insert(key, cell);
            } else if !self.realm.lexicals.contains_key(&key) {
                let redefines = kind == GlobalKind::Function;
                if existing
                    .is_none_or(|entry| redefines && entry.attributes.has(Attributes::CONFIGURABLE))
                {
                    global.define_own_property(
                        self,
                        key,
                        Descriptor::data(Value::UNDEFINED, attributes),
                    )?;
                }
            }
        }
        Ok(())
    }

    fn check_declaration(&mut self, key: PropertyKey, kind: GlobalKind) -> JsResult<()> {
        let global = self.global_object();
        let existing = global.own_property(self, key);
        let fixed = existing.filter(|property| !property.is_configurable());
        let is_lexical = matches!(kind, GlobalKind::Let | GlobalKind::Const);
        if kind == GlobalKind::BlockFunctionVar {
            return Ok(());
        }
        if self.realm.lexicals.contains_key(&key) || (is_lexical && fixed.is_some()) {
            let message = format!("Identifier '{}' has already been declared", key.to_text());
            return Err(self.throw_error(ErrorKind::Syntax, &message));
        }
        let blocks_function =
            fixed.is_some_and(|property| !(property.is_writable() && property.is_enumerable()));
        if (kind == GlobalKind::Function && blocks_function)
            || (!is_lexical && existing.is_none() && !global.is_extensible(self)?)
        {
            return Err(self.type_error(&format!("Cannot declare the global '{}'", key.to_text())));
        }
        Ok(())
    }

    /// Annex B's assignment of a function in a block, unless its global could not be declared.
    pub(crate) fn store_block_function(
        &mut self,
        key: PropertyKey,
        function: Value,
    ) -> JsResult<()> {
        if self.realm.lexicals.contains_key(&key) {
            return Ok(());
        }
        self.set(self.global_object().into(), key, function, false)
    }

    /// Gives a declared function, `let` or `const` its first value.
    pub(crate) fn initialize_global(&mut self, key: PropertyKey, value: Value) {
        self.global_cell(key).inspect(|cell| cell.assign(self, value));
    }
}
