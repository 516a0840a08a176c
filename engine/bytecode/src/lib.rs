//! JavaScript source to register bytecode with feedback slots.
//!
//! `parse` has oxc build the syntax tree. Then `survey` refuses proposals and what is nested too
//! deeply, `early` finds the early errors that need no scopes, `scope` resolves every name and
//! finds the others, and `generate` writes the instructions.
//!
//! This crate is internal to Birdstrike and has no stable API. Use `birdstrike-engine`.

#![forbid(unsafe_code)]

mod analysis;
mod compile;
pub mod coroutine;
mod early;
mod effects;
mod error;
mod evaluate;
mod function;
mod generate;
mod instruction;
mod listing;
mod module;
mod names;
mod options;
mod outer_scope;
mod parse;
mod register_set;
mod runtime_function;
mod scope;
mod source;
mod stack;
mod survey;
mod verify;

pub use analysis::{Analysis, Loop};
pub use compile::{
    compile_dynamic_function, compile_eval, compile_module, compile_script, with_syntax_tree,
};
pub use error::{CompileError, CompileErrorKind};
pub use function::*;
pub use instruction::*;
pub use module::{Export, ImportedName, Linkage, Module, ModuleRequest};
pub use options::CompileOptions;
pub use outer_scope::OuterScope;
pub use register_set::RegisterSet;
pub use runtime_function::{Native, RuntimeFunction};
pub use source::{Position, Source, SourceText};
