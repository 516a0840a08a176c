// The argument may reshape the receiver. The call still takes the method that was loaded before it.
// phases: graph-building
// fires: dispatch-call-on-shape
class A { name() { return "a"; } }
class B { name() { return "b"; } }
function f(object, prototype) { return object.name(Object.setPrototypeOf(object, prototype)); }
const objects = [new A(), new B()];
for (let i = 0; i < 3000; i++) f(objects[i & 1], Object.getPrototypeOf(objects[i & 1]));
const results = [f(new A(), B.prototype), f(new B(), A.prototype)];
