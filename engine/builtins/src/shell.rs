//! The globals of a JavaScript shell, which only `Options::shell` defines.

use std::time::Duration;

use birdstrike_runtime::{
    Call, ErrorKind, JsResult, LazyGlobal, NativeSpec, Termination, Value, Vm,
};

use crate::date::since_epoch;
use crate::declare::{hidden, new_namespace};
use crate::global::{function, global};

pub static GLOBALS: &[LazyGlobal] = &[
    function!("gc", 0, gc),
    function!("load", 1, load),
    function!("quit", 0, quit),
    function!("read", 1, read),
    global("performance", new_performance),
];

pub fn gc(vm: &mut Vm, _: Call) -> JsResult<Value> {
    vm.collect(birdstrike_runtime::heap::Collection::Full)?;
    Ok(Value::UNDEFINED)
}

fn load(vm: &mut Vm, call: Call) -> JsResult<Value> {
    for &path in call.arguments {
        let (path, text) = read_file(vm, path)?;
        vm.load_script(&path, &text)?;
    }
    Ok(Value::UNDEFINED)
}

pub fn quit(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let code = vm.to_int32(call.argument(0))?;
    Err(vm.terminate(Termination::Quit(code)))
}

fn read(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (_, text) = read_file(vm, call.argument(0))?;
    vm.check_string_length(text.len())?;
    Ok(vm.string(text.strip_prefix('\u{feff}').unwrap_or(&text)).into())
}

/// The path as text, and what the file holds.
fn read_file(vm: &mut Vm, path: Value) -> JsResult<(String, String)> {
    let path = vm.to_string(path)?.to_text(vm);
    match std::fs::read_to_string(&path) {
        Ok(text) => Ok((path, text)),
        Err(error) => {
            Err(vm.throw_error(ErrorKind::Error, &format!("Cannot read {path}: {error}")))
        }
    }
}

/// `performance.now` counts from the program's first use of `performance`.
fn new_performance(vm: &mut Vm) -> Value {
    static NOW: NativeSpec = NativeSpec::new("now", 0, |vm, call| {
        let origin = vm.to_number(call.callee.native_data())?;
        Ok((milliseconds(since_epoch(vm)) - origin).into())
    });
    let performance = new_namespace(vm, &[]);
    let now = vm.new_native_closure(&NOW, milliseconds(since_epoch(vm)).into());
    now.mark_builtin(vm);
    let key = vm.key(NOW.name);
    performance.add_named(vm, key, hidden(now));
    performance.into()
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}
