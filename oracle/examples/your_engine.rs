//! The body of a fuzz target for an engine of your own. QuickJS plays that engine here.
//!
//! `cargo run --example your_engine -- FILE...` takes each file's bytes as libFuzzer would.

use std::cell::RefCell;
use std::rc::Rc;

use arbitrary::Unstructured;
use birdstrike_oracle::{Ending, Limits, Observation, Settings, compare_engine};
use rquickjs::context::EvalOptions;
use rquickjs::function::Rest;
use rquickjs::{Coerced, Context, Function, Runtime, Value};

/// In a cargo-fuzz package: `libfuzzer_sys::fuzz_target!(|bytes: &[u8]| test_one(bytes));`
fn test_one(bytes: &[u8]) {
    let source = birdstrike_generator::generate(&mut Unstructured::new(bytes));
    let mut settings = Settings::default();
    settings.limits = Limits::for_generated_programs();
    let judgement = compare_engine(&source, &settings, run_in_your_engine);
    assert!(!judgement.verdict.is_finding(), "{source}\n{}", judgement.diff());
}

/// Runs a sloppy-mode script and then its jobs, in a fresh global scope that has `print`.
fn run_in_your_engine(source: &str) -> Observation {
    let runtime = Runtime::new().unwrap();
    let prints = Rc::new(RefCell::new(Vec::new()));
    let sink = prints.clone();
    let print = move |arguments: Rest<Coerced<String>>| {
        sink.borrow_mut().push(Vec::from_iter(arguments.iter().map(|it| it.as_str())).join(" "));
    };
    let ending = Context::full(&runtime).unwrap().with(|ctx| {
        ctx.globals().set("print", Function::new(ctx.clone(), print)).unwrap();
        let mut options = EvalOptions::default();
        options.strict = false;
        if ctx.eval_with_options::<Value, _>(source, options).is_err() {
            let thrown = ctx.catch();
            let class = thrown.as_exception().and_then(|error| error.get("name").ok());
            let class = class.unwrap_or_else(|| thrown.type_name().to_owned());
            return Ending::Uncaught { class, message: String::new() };
        }
        ctx.drain_jobs().unwrap();
        Ending::Finished
    });
    Observation::new(prints.take(), ending)
}

fn main() -> std::io::Result<()> {
    for file in std::env::args_os().skip(1) {
        test_one(&std::fs::read(file)?);
    }
    Ok(())
}
