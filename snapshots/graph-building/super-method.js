// A method of the superclass is a constant, until the prototype chain changes.
// phases: graph-building
// fires: embed-super-property
// deopts: lazy
class Base { value(change) { change(); return 1; } }
class Derived extends Base { f(change) { return super.value(change); } }
const object = new Derived();
const changes = [Object, Number, String, Boolean, Array];
for (let i = 0; i < 3000; i++) object.f(changes[i % 5]);
const results = [object.f(() => Object.setPrototypeOf(Derived.prototype, { value: () => 2 })), object.f(Object)];
