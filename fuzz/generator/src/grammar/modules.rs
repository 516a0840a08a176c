//! Graphs of modules that import each other through `data:` URLs, so that a program stays one file.
//!
//! A URL cannot hold itself, so no graph has a cycle.

use birdstrike_syntax::ast::{
    Class, Expr, Function, Names, Stmt, array, name, number, path, prefix, string,
};

use super::bindings::code_string;
use crate::generator::Generator;
use crate::prelude::{guarded, import_in_turn, observe};

/// They are few, so that two `export *` often bring the same one.
const EXPORTED: &[&str] = &["a", "a", "b", "b", "default", "\"0\""];

/// What the modules so far export, as far as is known without resolving anything.
type Exports = Vec<Vec<&'static str>>;

impl Generator {
    /// Needs a top-level `await`.
    pub fn module_graph(&mut self) {
        let mut exports = Exports::new();
        let texts = self.several(&[2, 3, 4, 4], |g| {
            g.choose.next_slot();
            code_string(&g.module(&mut exports))
        });
        let last = texts.len() - 1;
        let order = [self.pick(&[last, last, 1]), last, self.below(last)];
        self.emit(import_in_turn(texts, order.map(|it| number(it as f64)).into()));
    }

    fn module(&mut self, earlier: &mut Exports) -> Vec<Stmt> {
        let id = earlier.len() as f64;
        let (mut code, mut exported, mut imported) = (Vec::new(), Vec::new(), Vec::new());
        for turn in 0..self.pick(&[1, 2, 2, 3]) * usize::from(!earlier.is_empty()) {
            let source = self.below(earlier.len());
            let (from, local) = (format!("#{source}"), format!("i{turn}"));
            // Now and then it is missing, or ambiguous.
            let wanted = self.choose.pick_if_any(&earlier[source]).filter(|_| self.percent(98));
            let rename = |new: &str| {
                Names::Renamed(vec![(wanted.unwrap_or("c").to_owned(), new.to_owned())])
            };
            match self.below(7) {
                0 | 1 => {
                    let trusts_them = self.percent(40);
                    exported.extend(
                        earlier[source].iter().filter(|it| trusts_them && **it != "default"),
                    );
                    code.push(Stmt::ExportNames(Names::All(None), Some(from)));
                }
                2 if let Some(new) = self.new_export(&code) => {
                    let all = Names::All(Some(new.to_owned()));
                    let names = if self.percent(40) { all } else { rename(new) };
                    exported.push(new);
                    code.push(Stmt::ExportNames(names, Some(from)));
                }
                kind => {
                    let is_namespace = kind < 5;
                    let names =
                        if is_namespace { Names::All(Some(local.clone())) } else { rename(&local) };
                    code.push(Stmt::Import(names, from));
                    imported.push(name(&local));
                }
            }
        }
        code.push(Stmt::declare("let", name("v"), number(10.0 * id)));
        for _ in 0..self.pick(&[1, 2, 2, 3]) {
            if let Some(new) = self.new_export(&code) {
                exported.push(new);
                code.push(self.export(new, &imported));
            }
        }
        for _ in 0..self.pick(&[1, 2, 3]) {
            code.push(observe([number(id)]).into());
            code.push(self.module_statement(&imported));
        }
        earlier.push(exported);
        code
    }

    /// A name that `code` does not export by name yet.
    fn new_export(&mut self, code: &[Stmt]) -> Option<&'static str> {
        let new = self.pick(EXPORTED);
        let has_it = |statement: &Stmt| match statement {
            Stmt::ExportNames(Names::All(name), _) => name.as_deref() == Some(new),
            Stmt::ExportNames(Names::Renamed(pairs), _) => pairs.iter().any(|it| it.1 == new),
            Stmt::ExportDefault(_) => new == "default",
            _ => false,
        };
        (!code.iter().any(has_it)).then_some(new)
    }

    fn export(&mut self, new: &str, imported: &[Expr]) -> Stmt {
        if new == "default" && self.percent(70) {
            let counter = Function::new(&[], vec![Stmt::Return(prefix("++", name("v")))]);
            let class = Class { name: None, parent: None, members: Vec::new() };
            return Stmt::ExportDefault(self.pick(&[counter.into(), class.into(), name("v")]));
        }
        let local = self.choose.pick_if_any(imported).filter(|_| self.percent(35));
        let local = local.map_or("v".to_owned(), |it| it.to_string());
        Stmt::ExportNames(Names::Renamed(vec![(local, new.to_owned())]), None)
    }

    fn module_statement(&mut self, imported: &[Expr]) -> Stmt {
        let import = self.choose.pick_if_any(imported).unwrap_or(name("v"));
        let step = match self.below(16) {
            0..=3 => return prefix("await", prefix("++", name("v"))).into(),
            4 if self.percent(60) => return Stmt::Throw(name("v")),
            5 => {
                let change = Function::new(&[], vec![prefix("++", name("v")).into()]);
                path("Promise.resolve").call([]).method("then", [change.into()])
            }
            6 => import.assign(number(1)),
            7 => array([import.clone().method("default", []), import]),
            8..=12 if !imported.is_empty() => {
                let key = self.pick(&[string("a"), string("b"), path("Symbol.toStringTag")]);
                self.internal_method(import, key)
            }
            _ => import,
        };
        guarded(vec![observe([step]).into()])
    }
}
