// After a deopt inside the setter, the assignment still gives its right side.
// phases: inlining
// fires: inline-accessor
// deopts: not an int32
var last = 0;
const object = Object.create({ set x(value) { last = null; last = value | 1; } });
function f(o, x) { return (o.x = x); }
for (let i = 0; i < 3000; i++) f(object, i);
const results = [f(object, 2), f(object, 1.5)];
