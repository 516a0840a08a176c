//! `Proxy`.

use birdstrike_runtime::{Call, JsResult, NativeSpec, Object, Value, Vm};

use crate::closure::{captures, new_closure};
use crate::declare::{Member, add_members, method};
use crate::operations::{new_record, require_new, require_object};

static CONSTRUCTOR: NativeSpec = NativeSpec::new("Proxy", 2, constructor).constructor();
static STATICS: &[Member] = &[method("revocable", 2, revocable)];

/// Unlike other constructors, it has no `prototype`.
pub fn new_constructor(vm: &mut Vm) -> Object {
    let constructor = vm.new_native(&CONSTRUCTOR);
    constructor.mark_builtin(vm);
    add_members(vm, constructor, STATICS);
    constructor
}

fn create(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (target, handler) =
        (require_object(vm, call.argument(0))?, require_object(vm, call.argument(1))?);
    Ok(vm.new_proxy(target, handler).into())
}

fn constructor(vm: &mut Vm, call: Call) -> JsResult<Value> {
    require_new(vm, call)?;
    create(vm, call)
}

fn revocable(vm: &mut Vm, call: Call) -> JsResult<Value> {
    static REVOKE: NativeSpec = NativeSpec::new("", 0, |_, call| {
        let [proxy] = captures(call);
        proxy.as_object().expect("the function has its proxy").revoke_proxy();
        Ok(Value::UNDEFINED)
    });
    let proxy = create(vm, call)?;
    let revoke = new_closure(vm, &REVOKE, &[proxy]);
    Ok(new_record(vm, [("proxy", proxy), ("revoke", revoke)]))
}
