// A method on a prototype is a constant, on which the code depends.
// To replace it in the middle of a call deoptimizes the caller.
// phases: graph-building
// fires: speculate-shape
// deopts: lazy
function f(o, list) { list.forEach(replace); return o.method; }
function replace() { prototype.method = Math.abs; }
const prototype = { method() {} };
const object = Object.create(prototype);
for (let i = 0; i < 3000; i++) f(object, []);
const results = [f(object, []).name, f(object, [0]).name];
