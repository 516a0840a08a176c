//! `$262`, through which the conformance suite reaches its host. Only `Options::test262` defines it.

use birdstrike_runtime::{Call, JsResult, LazyGlobal, Value, Vm};

use crate::declare::{Member, hidden, method, new_namespace};
use crate::global::global;
use crate::shell;

pub static GLOBALS: &[LazyGlobal] = &[global("$262", |vm| new_namespace(vm, MEMBERS).into())];

static MEMBERS: &[Member] = &[
    method("createRealm", 0, create_realm),
    method("detachArrayBuffer", 1, crate::array_buffer::detach),
    method("evalScript", 1, eval_script),
    method("gc", 0, shell::gc),
    Member::Custom("global", |vm| hidden(vm.global_object())),
];

fn create_realm(vm: &mut Vm, _: Call) -> JsResult<Value> {
    let realm = vm.create_realm();
    vm.in_realm(realm, |vm| crate::operations::get_named(vm, vm.global_object().into(), "$262"))
}

fn eval_script(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let source = vm.to_string(call.argument(0))?;
    vm.load_script_from_string("<evalScript>", source)
}
