// Right: done. Boa 0.22 panics, since its cache still takes the property for an accessor.
class A { set p(a) {} }
function f() { new A().p = 0; }
f();
Object.defineProperty(A.prototype, "p", { value: 0 });
f();
print("done");
