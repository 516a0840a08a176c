//! Finds QuickJS's modules as Birdstrike's engine finds its own.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use birdstrike_engine::specifier;
use rquickjs::loader::{ImportAttributes, Loader, Resolver};
use rquickjs::{Ctx, Exception, Module, Result};

use crate::observe::Access;

/// QuickJS knows a module by its name, so each file keeps the first name by which it was reached.
#[derive(Default)]
pub(super) struct Names(HashMap<PathBuf, String>);

impl Names {
    pub fn name_of(&mut self, path: &Path) -> String {
        let file = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        self.0.entry(file).or_insert_with(|| path.to_string_lossy().into_owned()).clone()
    }
}

impl Resolver for Names {
    fn resolve<'js>(
        &mut self,
        _: &Ctx<'js>,
        importer: &str,
        specifier: &str,
        _: Option<ImportAttributes<'js>>,
    ) -> Result<String> {
        Ok(self.name_of(&specifier::resolve(Path::new(importer), specifier)))
    }
}

impl Loader for Access {
    fn load<'js>(
        &mut self,
        ctx: &Ctx<'js>,
        name: &str,
        attributes: Option<ImportAttributes<'js>>,
    ) -> Result<Module<'js>> {
        let text = self.read_import(Path::new(name));
        let text = text.map_err(|problem| Exception::throw_type(ctx, &problem))?;
        let text = match attributes.map(|it| it.get_type()).transpose()?.flatten().as_deref() {
            None => text,
            Some("json") => {
                format!("export default JSON.parse({});", serde_json::Value::from(text))
            }
            Some(_) => return Err(Exception::throw_type(ctx, "There are no modules of this type")),
        };
        Module::declare(ctx.clone(), name, text)
    }
}
