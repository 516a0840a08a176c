//! Which functions wait for their bytecode, and what they then get.

use std::rc::Rc;

use birdstrike_bytecode::{CompileOptions, FunctionCode, Source, compile_script};

/// A function of so many bytes, in a script of at least so many.
fn function(function_bytes: usize, script_bytes: usize, may_defer: bool) -> Rc<FunctionCode> {
    let start = "function f(a) { let b = () => a + b; for (const c of a) b(c);";
    let function = format!("{start:0$}}}", function_bytes - 1);
    let source = Source::new("test.js", format!("{function:script_bytes$}").as_str());
    let options = CompileOptions { may_defer, ..CompileOptions::default() };
    compile_script(Rc::new(source), options).unwrap().code.functions[0].clone()
}

#[test]
fn only_a_short_function_of_a_long_script_waits() {
    let waits =
        |function_bytes, script_bytes| !function(function_bytes, script_bytes, true).has_bytecode();
    assert_eq!([waits(100, 2047), waits(100, 2048)], [false, true]);
    assert_eq!([waits(8192, 9000), waits(8193, 9000)], [true, false]);
    assert!(function(100, 9000, false).has_bytecode());
}

#[test]
fn a_function_that_has_waited_gets_the_same_bytecode() {
    let [late, early] = [true, false].map(|may_defer| function(100, 3000, may_defer));
    assert_eq!(late.to_string(), early.to_string());
    assert!(late.has_bytecode());
}
