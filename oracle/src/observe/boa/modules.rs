//! Finds boa's modules as Birdstrike's engine finds its own.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use birdstrike_engine::specifier;
use boa_engine::module::{ModuleLoader, ModuleRequest, Referrer};
use boa_engine::{Context, JsNativeError, JsResult, Module, Source, js_string};

use crate::observe::Access;

pub(super) struct Files {
    access: Access,
    /// By their files, and whether they are JSON.
    loaded: RefCell<HashMap<(PathBuf, bool), Module>>,
}

impl Files {
    pub fn new(access: Access) -> Files {
        Files { access, loaded: RefCell::default() }
    }

    /// Parses a module, which its imports may import in turn.
    pub fn add_module(&self, name: &str, text: &str, context: &mut Context) -> JsResult<Module> {
        let path = Path::new(name);
        self.load(path, false, || {
            Module::parse(Source::from_bytes(text).with_path(path), None, context)
        })
    }

    fn load(
        &self,
        path: &Path,
        is_json: bool,
        parse: impl FnOnce() -> JsResult<Module>,
    ) -> JsResult<Module> {
        let key = (path.canonicalize().unwrap_or_else(|_| path.to_owned()), is_json);
        let known = self.loaded.borrow().get(&key).cloned();
        let module = known.map_or_else(parse, Ok)?;
        self.loaded.borrow_mut().insert(key, module.clone());
        Ok(module)
    }
}

impl ModuleLoader for Files {
    async fn load_imported_module(
        self: Rc<Self>,
        referrer: Referrer,
        request: ModuleRequest,
        context: &RefCell<&mut Context>,
    ) -> JsResult<Module> {
        let fail = |message: String| JsNativeError::typ().with_message(message);
        let importer = referrer.path().unwrap_or(Path::new(""));
        let path = specifier::resolve(importer, &request.specifier().to_std_string_lossy());
        let is_json = request.attributes().iter().any(|it| *it.value() == js_string!("json"));
        self.load(&path, is_json, || {
            let text = self.access.read_import(&path).map_err(fail)?;
            let context = &mut context.borrow_mut();
            match is_json {
                true => Module::parse_json(text.into(), context),
                false => Module::parse(Source::from_bytes(&text).with_path(&path), None, context),
            }
        })
    }
}
