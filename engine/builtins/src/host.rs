//! `$host`: what a shell that is written in JavaScript needs from the engine. Only
//! `Options::host_object` defines it.

use birdstrike_runtime::{Call, JsResult, LazyGlobal, Value, Vm};

use crate::declare::{Member, method, new_namespace};
use crate::global::global;
use crate::shell;

pub static GLOBALS: &[LazyGlobal] = &[global("$host", |vm| new_namespace(vm, MEMBERS).into())];

static MEMBERS: &[Member] = &[
    method("detach", 1, crate::array_buffer::detach),
    method("gc", 0, shell::gc),
    method("lacks", 1, lacks),
    method("later", 1, later),
    method("quit", 1, shell::quit),
    method("runJobs", 0, |vm, _| vm.run_jobs().map(|()| Value::UNDEFINED)),
];

fn lacks(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let name = vm.to_string(call.argument(0))?.to_text(vm);
    vm.report_lacking_native(&name);
    Ok(Value::UNDEFINED)
}

fn later(vm: &mut Vm, call: Call) -> JsResult<Value> {
    vm.enqueue_task(call.argument(0));
    Ok(Value::UNDEFINED)
}
