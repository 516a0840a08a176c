//! Proxies.
//!
//! A proxy has sparse elements, and a shape without a prototype on which no cache settles, so every
//! access reaches the internal methods, which hand it over to this module. Its own named
//! properties are private elements only.

mod keys;
mod properties;

use birdstrike_base::layout::Class;

use crate::heap::Storage;
use crate::{Call, JsResult, NativeSpec, Object, Throw, Value, Vm};

/// The internal field that has a storage of the target and the handler, or `undefined` once the
/// proxy is revoked. A callable proxy has its function's data there.
const PARTS: u32 = 1;

/// A walk along prototypes can go round in a circle once it meets proxies.
const MAX_PROXIES_IN_CHAIN: u32 = 100_000;

static CALLABLE: NativeSpec = NativeSpec::new("", 0, call);
static CONSTRUCTOR: NativeSpec = NativeSpec::new("", 0, call).constructor();

#[derive(Clone, Copy)]
pub(crate) struct Proxy(Object);

/// A method of the handler, about to be called.
#[derive(Clone, Copy)]
struct Trap {
    name: &'static str,
    method: Value,
    handler: Value,
}

impl Trap {
    fn call(self, vm: &mut Vm, arguments: &[Value]) -> JsResult<Value> {
        vm.call(self.method, self.handler, arguments)
    }

    fn asks(self, vm: &mut Vm, arguments: &[Value]) -> JsResult<bool> {
        self.call(vm, arguments).map(Value::is_truthy)
    }

    fn violation(self, vm: &mut Vm) -> Throw {
        vm.type_error(&format!(
            "The result of a proxy's '{}' trap contradicts its target",
            self.name
        ))
    }

    /// Throws unless one of the standard's invariants holds.
    fn require(self, vm: &mut Vm, holds: bool) -> JsResult<()> {
        if holds { Ok(()) } else { Err(self.violation(vm)) }
    }
}

impl Vm {
    /// The standard's ProxyCreate.
    pub fn new_proxy(&mut self, target: Object, handler: Object) -> Object {
        if self.watches.no_proxies.holds() {
            self.watches.no_proxies.fire(self, "a proxy was made");
        }
        let proxy = match target.is_callable() {
            true if target.is_constructor() => self.new_callable_proxy(&CONSTRUCTOR),
            true => self.new_callable_proxy(&CALLABLE),
            false => self.new_object_of(Class::Proxy, None),
        };
        proxy.make_sparse(self);
        let parts = Storage::from_slice(&mut self.heap, &[target.into(), handler.into()]);
        proxy.set_internal(PARTS, parts.into());
        proxy
    }

    /// The standard's IsArray.
    pub fn is_array(&mut self, value: Value) -> JsResult<bool> {
        let Some(mut object) = value.as_object() else { return Ok(false) };
        while let Some(proxy) = object.as_proxy() {
            object = proxy.target(self)?;
        }
        Ok(object.class() == Class::Array)
    }
}

impl Object {
    #[inline]
    pub fn is_proxy(self) -> bool {
        matches!(self.class(), Class::Proxy | Class::CallableProxy)
    }

    #[inline]
    pub(crate) fn as_proxy(self) -> Option<Proxy> {
        self.is_proxy().then_some(Proxy(self))
    }

    pub fn revoke_proxy(self) {
        assert!(self.is_proxy());
        self.set_internal(PARTS, Value::UNDEFINED);
    }

    /// The next link of a walk along prototypes, which counts the proxies that it has met.
    #[inline]
    pub(crate) fn next_in_chain(self, vm: &mut Vm, proxies: &mut u32) -> JsResult<Option<Object>> {
        *proxies += u32::from(self.is_proxy());
        if *proxies > MAX_PROXIES_IN_CHAIN {
            return Err(vm.stack_overflow());
        }
        self.get_prototype_of(vm)
    }

    /// Whether `prototype` is on the object's prototype chain.
    pub fn inherits_from(self, vm: &mut Vm, prototype: Object) -> JsResult<bool> {
        let (mut link, mut proxies) = (self, 0);
        while let Some(next) = link.next_in_chain(vm, &mut proxies)? {
            if next == prototype {
                return Ok(true);
            }
            link = next;
        }
        Ok(false)
    }
}

impl Proxy {
    fn parts(self, vm: &mut Vm) -> JsResult<(Object, Value)> {
        let parts = Storage::of(self.0.internal(PARTS));
        let parts = parts.and_then(|parts| Some((parts.get(0).as_object()?, parts.get(1))));
        parts.ok_or_else(|| vm.type_error("The proxy has been revoked"))
    }

    pub(crate) fn target(self, vm: &mut Vm) -> JsResult<Object> {
        Ok(self.parts(vm)?.0)
    }

    /// The target, and the trap if the handler has it. Proxies of proxies recurse through here.
    fn trap(self, vm: &mut Vm, name: &'static str) -> JsResult<(Object, Option<Trap>)> {
        vm.check_stack()?;
        // Handlers that are proxies too can take exponential time with no call of a function.
        vm.step()?;
        let ((target, handler), key) = (self.parts(vm)?, vm.static_key(name));
        Ok((target, vm.get_method(handler, key)?.map(|method| Trap { name, method, handler })))
    }

    pub(crate) fn get_prototype_of(self, vm: &mut Vm) -> JsResult<Option<Object>> {
        let (target, trap) = self.trap(vm, "getPrototypeOf")?;
        let Some(trap) = trap else { return target.get_prototype_of(vm) };
        let prototype = trap.call(vm, &[target.into()])?;
        if prototype != Value::NULL && prototype.as_object().is_none() {
            return Err(vm.not_a(prototype, "an object or null"));
        }
        check_prototype(vm, trap, target, prototype.as_object())?;
        Ok(prototype.as_object())
    }

    pub(crate) fn set_prototype_of(self, vm: &mut Vm, prototype: Option<Object>) -> JsResult<bool> {
        let (target, trap) = self.trap(vm, "setPrototypeOf")?;
        let Some(trap) = trap else { return target.set_prototype_of(vm, prototype) };
        let is_set = trap.asks(vm, &[target.into(), prototype.into()])?;
        if is_set {
            check_prototype(vm, trap, target, prototype)?;
        }
        Ok(is_set)
    }

    pub(crate) fn is_extensible(self, vm: &mut Vm) -> JsResult<bool> {
        let (target, trap) = self.trap(vm, "isExtensible")?;
        let Some(trap) = trap else { return target.is_extensible(vm) };
        let (answer, truth) = (trap.asks(vm, &[target.into()])?, target.is_extensible(vm)?);
        trap.require(vm, answer == truth).map(|()| answer)
    }

    pub(crate) fn prevent_extensions(self, vm: &mut Vm) -> JsResult<bool> {
        let (target, trap) = self.trap(vm, "preventExtensions")?;
        let Some(trap) = trap else { return target.prevent_extensions(vm) };
        let is_done = trap.asks(vm, &[target.into()])?;
        let holds = !is_done || !target.is_extensible(vm)?;
        trap.require(vm, holds).map(|()| is_done)
    }
}

fn check_prototype(
    vm: &mut Vm,
    trap: Trap,
    target: Object,
    claimed: Option<Object>,
) -> JsResult<()> {
    let holds = target.is_extensible(vm)? || target.get_prototype_of(vm)? == claimed;
    trap.require(vm, holds)
}

/// `[[Call]]` and `[[Construct]]`.
fn call(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let name = if call.new_target.is_some() { "construct" } else { "apply" };
    let (target, trap) = Proxy(call.callee).trap(vm, name)?;
    let Some(trap) = trap else {
        return match call.new_target {
            Some(new_target) => vm.construct(target.into(), call.arguments, new_target.into()),
            None => vm.call(target.into(), call.this, call.arguments),
        };
    };
    let arguments = vm.new_array(call.arguments).into();
    let Some(new_target) = call.new_target else {
        return trap.call(vm, &[target.into(), call.this, arguments]);
    };
    let result = trap.call(vm, &[target.into(), arguments, new_target.into()])?;
    result.as_object().map(Value::from).ok_or_else(|| vm.not_a(result, "an object"))
}
