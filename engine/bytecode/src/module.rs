//! A compiled module, and what it imports and exports.
//!
//! Each imported or exported binding lives in a *cell*: a context of one slot, which the exporter
//! and its importers share. The module's closure captures a context of those cells.

use std::rc::Rc;

use crate::FunctionCode;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ModuleRequest {
    pub specifier: String,
    /// Sorted by key.
    pub attributes: Vec<(String, String)>,
}

/// An export of another module.
#[derive(Clone, Debug)]
pub struct ImportedName {
    /// An index of [`Linkage::requests`].
    pub request: usize,
    /// `None` for the module's namespace.
    pub name: Option<String>,
}

#[derive(Clone, Debug)]
pub enum Export {
    Cell(u32),
    Imported(ImportedName),
}

#[derive(Debug)]
pub struct Module {
    /// A coroutine, which creates its functions and suspends. It is async if the module awaits.
    pub code: Rc<FunctionCode>,
    pub linkage: Linkage,
}

#[derive(Debug, Default)]
pub struct Linkage {
    pub requests: Vec<ModuleRequest>,
    pub cell_count: u32,
    /// The cell that holds `import.meta`.
    pub meta_cell: u32,
    /// The cells that other modules provide.
    pub imports: Vec<(u32, ImportedName)>,
    /// Sorted by name.
    pub exports: Vec<(String, Export)>,
    /// The requests of `export * from`.
    pub star_exports: Vec<usize>,
}
