//! Tests of the compiler through its public interface.

mod analysis;
mod deferring;
mod depth;
mod early_errors;
mod listings;
mod refusals;
mod scripts;
mod well_formed;

use std::rc::Rc;

use birdstrike_bytecode::{
    CompileError, CompileOptions, FunctionCode, Script, Source, compile_script,
};

/// Compiles a script, and checks that its bytecode is well-formed.
fn compile(text: &str) -> Result<Script, CompileError> {
    let options = CompileOptions { allow_natives: true, ..CompileOptions::default() };
    let script = compile_script(Rc::new(Source::new("test.js", text)), options)?;
    well_formed::check(&script.code);
    Ok(script)
}

/// The first function of a script.
fn function(text: &str) -> Rc<FunctionCode> {
    compile(text).unwrap().code.functions[0].clone()
}
