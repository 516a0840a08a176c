// Both constructors and the fields are inlined, and the instance is never made.
// phases: escape-analysis
// fires: call-derived-constructor, embed-superclass, replace-allocation
// deopts: not an int32
class Base { scale = 2; constructor(x) { this.x = x; } }
class Derived extends Base {}
function f(x) { const object = new Derived(x); return object.x + object.scale; }
for (let i = 0; i < 3000; i++) f(i);
const results = [f(1), f(0.5)];
