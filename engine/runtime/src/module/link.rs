//! Loading a module's imports, and giving it the cells of the bindings that they name.

use birdstrike_base::layout::Class;
use birdstrike_base::layout::storage::CONTEXT_SLOTS;
use birdstrike_bytecode::{Export, ImportedName};
use rustc_hash::FxHashSet;

use super::Record;
use crate::coroutine::Coroutine;
use crate::function::context_at;
use crate::heap::{Gc, Trace};
use crate::{ErrorKind, FunctionInfo, JsResult, Value, Vm};

/// What the name of an export leads to.
#[derive(Clone, Copy, PartialEq, Trace)]
pub(super) enum Resolution {
    Cell(Value),
    Namespace(Gc<Record>),
    Missing,
    Ambiguous,
}

impl Vm {
    pub(super) fn new_cell(&mut self, value: Value) -> Value {
        let cell = self.new_context(Value::UNDEFINED, 1);
        context_at(cell, 0).set(CONTEXT_SLOTS, value);
        cell
    }
}

impl Record {
    pub(super) fn set_cell(&self, index: u32, cell: Value) {
        context_at(self.cells, 0).set(CONTEXT_SLOTS + index, cell);
    }

    fn requested(&self, request: usize) -> Gc<Record> {
        self.requested.borrow()[request]
    }
}

impl Gc<Record> {
    /// Links the module and all that it needs, or else none of them. This runs no program code.
    pub(super) fn link(self, vm: &mut Vm) -> JsResult<()> {
        let unlinked = self.load_graph(vm)?;
        for record in &unlinked {
            for (_, export) in &record.linkage.exports {
                if let Export::Imported(imported) = export {
                    record.cell_of(vm, imported)?;
                }
            }
            for (index, imported) in &record.linkage.imports {
                record.set_cell(*index, record.cell_of(vm, imported)?);
            }
        }
        for record in unlinked {
            let Some(code) = record.code.clone() else { continue };
            let meta = vm.new_object_of(Class::Object, None);
            record.set_cell(record.linkage.meta_cell, vm.new_cell(meta.into()));
            let function = FunctionInfo::new(vm, code);
            let closure = vm.new_closure(function, record.cells);
            let coroutine = vm.call(closure.into(), Value::UNDEFINED, &[])?;
            record.coroutine.set(coroutine.as_object().map(Coroutine));
        }
        Ok(())
    }

    /// Loads all that the module needs, and gives those among them that are not linked.
    fn load_graph(self, vm: &mut Vm) -> JsResult<Vec<Gc<Record>>> {
        let (mut unlinked, mut waiting, mut seen) = (Vec::new(), vec![self], FxHashSet::default());
        while let Some(record) = waiting.pop() {
            let is_new = record.coroutine.get().is_none() && seen.insert(Value::from(record));
            let Some(code) = record.code.as_ref().filter(|_| is_new) else { continue };
            let loaded = record.requested.borrow().len();
            for request in &record.linkage.requests[loaded..] {
                let requested = vm.load_module(code.source.file(), request)?;
                record.requested.borrow_mut().push(requested);
            }
            waiting.extend(record.requested.borrow().iter().rev());
            unlinked.push(record);
        }
        Ok(unlinked)
    }

    fn cell_of(self, vm: &mut Vm, imported: &ImportedName) -> JsResult<Value> {
        let problem = match self.follow(vm, imported, &mut FxHashSet::default())? {
            Resolution::Cell(cell) => return Ok(cell),
            Resolution::Namespace(record) => {
                let namespace = record.namespace(vm)?;
                return Ok(vm.new_cell(namespace.into()));
            }
            Resolution::Missing => "no",
            Resolution::Ambiguous => "more than one",
        };
        let specifier = &self.linkage.requests[imported.request].specifier;
        let name = imported.name.as_deref().unwrap_or_default();
        let message = format!("The module '{specifier}' has {problem} export '{name}'");
        Err(vm.throw_error(ErrorKind::Syntax, &message))
    }

    fn follow(
        self,
        vm: &mut Vm,
        imported: &ImportedName,
        asked: &mut FxHashSet<(Value, String)>,
    ) -> JsResult<Resolution> {
        let record = self.requested(imported.request);
        match &imported.name {
            Some(name) => record.resolve(vm, name, asked),
            None => Ok(Resolution::Namespace(record)),
        }
    }

    /// The standard's ResolveExport.
    pub(super) fn resolve(
        self,
        vm: &mut Vm,
        name: &str,
        asked: &mut FxHashSet<(Value, String)>,
    ) -> JsResult<Resolution> {
        vm.check_stack()?;
        if !asked.insert((self.into(), name.to_owned())) {
            return Ok(Resolution::Missing);
        }
        let exports = &self.linkage.exports;
        match exports
            .binary_search_by(|export| export.0.as_str().cmp(name))
            .map(|index| &exports[index].1)
        {
            Ok(Export::Cell(index)) => {
                return Ok(Resolution::Cell(context_at(self.cells, 0).get(CONTEXT_SLOTS + index)));
            }
            Ok(Export::Imported(imported)) => return self.follow(vm, imported, asked),
            Err(_) => {}
        }
        let mut found = Resolution::Missing;
        for &request in self.linkage.star_exports.iter().filter(|_| name != "default") {
            match self.requested(request).resolve(vm, name, asked)? {
                Resolution::Missing => {}
                resolution if found == Resolution::Missing || found == resolution => {
                    found = resolution
                }
                _ => found = Resolution::Ambiguous,
            }
        }
        Ok(found)
    }

    /// Every name that the module or one of its `export *` has.
    pub(super) fn exported_names(self) -> Vec<String> {
        let (mut names, mut waiting, mut seen) = (Vec::new(), vec![self], FxHashSet::default());
        while let Some(record) = waiting.pop() {
            if seen.insert(Value::from(record)) {
                names.extend(record.linkage.exports.iter().map(|export| export.0.clone()));
                waiting.extend(record.linkage.star_exports.iter().map(|&it| record.requested(it)));
            }
        }
        names
    }
}
