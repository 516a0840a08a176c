// A getter on a prototype is a known function.
// phases: inlining
// fires: inline-accessor
const object = Object.create({ get x() { return 1; } });
function f(o) { return o.x; }
for (let i = 0; i < 3000; i++) f(object);
const results = [f(object), f({ x: 2 })];
