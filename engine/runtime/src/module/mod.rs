//! Modules: finding their files, and `import()`.
//!
//! A specifier is a path relative to the importing file, or a `data:` URL.

mod evaluate;
mod link;
mod namespace;

use std::path::{Path, PathBuf};
use std::rc::Rc;

use birdstrike_base::specifier;
use birdstrike_bytecode::{
    CompileError, Export, FunctionCode, Linkage, Module, ModuleRequest, Source,
};
use rustc_hash::FxHashMap;

use crate::coroutine::Coroutine;
use crate::heap::{Field, Gc, OnceField, RefField, Storage, Trace};
use crate::{ErrorKind, Intrinsic, JsResult, Object, Settlement, Site, Value, Vm};
use evaluate::Evaluation;

/// The standard's Module Record.
#[derive(Trace)]
struct Record {
    /// `None` for JSON.
    code: Option<Rc<FunctionCode>>,
    linkage: Linkage,
    /// The context of its cells.
    cells: Value,
    /// The module of each request that is loaded so far.
    requested: RefField<Vec<Gc<Record>>>,
    /// Its code, from when it is linked.
    coroutine: Field<Option<Coroutine>>,
    namespace: OnceField<Object>,
    evaluation: Evaluation,
}

#[derive(Default, Trace)]
pub(crate) struct Modules {
    /// By their files, and whether they are JSON.
    records: FxHashMap<(PathBuf, bool), Gc<Record>>,
    /// How many have begun to evaluate asynchronously.
    async_count: u32,
    /// Where the latest error of a module's own code was thrown.
    error_site: Option<Site>,
}

fn identity(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

impl Vm {
    pub fn compile_module(&self, name: &str, text: &str) -> Result<Module, CompileError> {
        birdstrike_bytecode::compile_module(
            Rc::new(Source::new(name, text)),
            self.compile_options(),
        )
    }

    /// Runs a module, its imports and all jobs. Throws what its evaluation fails with.
    pub fn run_module(&mut self, module: Module) -> JsResult<()> {
        let path = Path::new(&module.code.source.name);
        let file = self.options.allow_imports.then(|| identity(path));
        let record = self.new_record(Some(module.code), module.linkage);
        let record = match file {
            Some(file) => *self.modules.records.entry((file, false)).or_insert(record),
            None => record,
        };
        record.link(self)?;
        let promise = record.evaluate(self)?;
        self.run_event_loop()?;
        match promise.slots::<crate::Promise>().and_then(|promise| promise.settlement()) {
            Some(Ok(_)) => Ok(()),
            Some(Err(reason)) => {
                let throw = self.throw(reason);
                self.thrown.site = self.modules.error_site;
                Err(throw)
            }
            None => Err(self.throw_error(ErrorKind::Error, "A top-level await never ended")),
        }
    }

    fn new_record(&mut self, code: Option<Rc<FunctionCode>>, linkage: Linkage) -> Gc<Record> {
        let cells = self.new_context(Value::UNDEFINED, linkage.cell_count);
        let record = Record {
            code,
            linkage,
            cells,
            requested: RefField::default(),
            coroutine: Field::default(),
            namespace: OnceField::default(),
            evaluation: Evaluation::default(),
        };
        (0..record.linkage.cell_count)
            .for_each(|index| record.set_cell(index, self.new_cell(Value::HOLE)));
        Gc::new(&mut self.heap, record)
    }

    /// The standard's HostLoadImportedModule.
    fn load_module(&mut self, referrer: &str, request: &ModuleRequest) -> JsResult<Gc<Record>> {
        let path = specifier::resolve(Path::new(referrer), &request.specifier);
        let inline_text = specifier::inline_text(&path);
        if !self.options.allow_imports && inline_text.is_none() {
            return Err(
                self.unsupported("imports in a program that is not run as a module from a file")
            );
        }
        let is_json = match &request.attributes[..] {
            [] => false,
            [(key, value)] if key == "type" && value == "json" => true,
            [(key, value)] if key == "type" => {
                return Err(self.type_error(&format!("There are no modules of type '{value}'")));
            }
            _ => {
                return Err(
                    self.throw_error(ErrorKind::Syntax, "The only import attribute is 'type'")
                );
            }
        };
        let key = (identity(&path), is_json);
        if let Some(&record) = self.modules.records.get(&key) {
            return Ok(record);
        }
        let name = path.to_string_lossy();
        let text = inline_text.map_or_else(|| self.read_module(&path), Ok)?;
        let record = if is_json {
            self.new_json_record(&text)?
        } else {
            let module = self.compile_module(&name, &text).map_err(|mut error| {
                error.message = format!("{name}:{error}");
                self.throw_compile_error(error)
            })?;
            self.new_record(Some(module.code), module.linkage)
        };
        self.modules.records.insert(key, record);
        Ok(record)
    }

    fn read_module(&mut self, path: &Path) -> JsResult<String> {
        let name = path.display();
        match &self.options.import_root {
            Some(root) => birdstrike_base::root::read_under(root, path).map_err(|problem| {
                self.terminate(crate::Termination::Import(format!(
                    "cannot import {name}: {problem}"
                )))
            }),
            None => std::fs::read_to_string(path)
                .map_err(|error| self.type_error(&format!("Cannot import {name}: {error}"))),
        }
    }

    fn new_json_record(&mut self, text: &str) -> JsResult<Gc<Record>> {
        self.check_string_length(text.len())?;
        let text = self.string(text.strip_prefix('\u{feff}').unwrap_or(text));
        let parse = self.intrinsic(Intrinsic::ParseJson);
        let value = self.call(parse.into(), Value::UNDEFINED, &[text.into()])?;
        let exports = vec![("default".to_owned(), Export::Cell(0))];
        let record =
            self.new_record(None, Linkage { cell_count: 1, exports, ..Linkage::default() });
        record.set_cell(0, self.new_cell(value));
        Ok(record)
    }

    /// `import(specifier, options)` in this file.
    pub(crate) fn import(
        &mut self,
        referrer: &str,
        specifier: Value,
        options: Value,
    ) -> JsResult<Value> {
        let promise = self.new_promise();
        match self.read_request(specifier, options) {
            Ok(request) => {
                let import = Import { referrer: referrer.to_owned(), request, promise };
                let import = Gc::new(&mut self.heap, import);
                self.enqueue_job(start_import, import.into());
            }
            Err(throw) => self.complete_promise(promise, Err(throw))?,
        }
        Ok(promise.into())
    }

    fn read_request(&mut self, specifier: Value, options: Value) -> JsResult<ModuleRequest> {
        let specifier = self.to_string(specifier)?.to_text(self);
        let mut attributes = Vec::new();
        let mut with = options;
        if options.as_object().is_some() {
            let key = self.key("with");
            with = self.get(options, key)?;
        }
        if !with.is_undefined() {
            let with = with.as_object().ok_or_else(|| self.not_a(with, "an object"))?;
            let entries = self.root(Vec::new());
            for key in with.own_keys_to_enumerate(self)?.iter() {
                if !key.is_symbol() && with.has_enumerable(self, key)? {
                    attributes.push((key.to_text(), String::new()));
                    entries.push(self.get(with.into(), key)?);
                }
            }
            for ((_, text), value) in attributes.iter_mut().zip(entries.iter()) {
                *text =
                    value.as_string().ok_or_else(|| self.not_a(value, "a string"))?.to_text(self);
            }
        }
        if let Some((key, _)) = attributes.iter().find(|(key, _)| key != "type") {
            return Err(self.type_error(&format!("There is no import attribute '{key}'")));
        }
        Ok(ModuleRequest { specifier, attributes })
    }
}

/// An `import()` that waits for its turn.
#[derive(Trace)]
struct Import {
    referrer: String,
    request: ModuleRequest,
    promise: Object,
}

fn start_import(vm: &mut Vm, import: Value, _: Settlement) -> JsResult<()> {
    let import = Gc::<Import>::of(import).expect("the job is an import");
    let linked = vm.load_module(&import.referrer, &import.request).and_then(|record| {
        record.link(vm)?;
        Ok(record)
    });
    let record = match linked {
        Ok(record) => record,
        Err(throw) => return vm.complete_promise(import.promise, Err(throw)),
    };
    let evaluated = record.evaluate(vm)?;
    let waiting = Storage::from_slice(&mut vm.heap, &[record.into(), import.promise.into()]);
    vm.when_settled(evaluated, finish_import, waiting.into());
    Ok(())
}

fn finish_import(vm: &mut Vm, waiting: Value, evaluated: Settlement) -> JsResult<()> {
    let waiting = Storage::of(waiting).expect("the job has a storage");
    let record = Gc::<Record>::of(waiting.get(0)).expect("a module");
    let result = match evaluated {
        Ok(_) => record.namespace(vm).map(Value::from),
        Err(reason) => Err(vm.throw(reason)),
    };
    vm.complete_promise(waiting.get(1).as_object().expect("a promise"), result)
}
