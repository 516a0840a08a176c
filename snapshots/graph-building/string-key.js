// A name is no index, so it is looked for in the shared cache, and then by the runtime.
// phases: graph-building
// fires: probe-by-key
// declines: speculate-elements
function f(object, key) { return object[key]; }
for (let i = 0; i < 3000; i++) f({ a: 1 }, "a");
const results = [f({ a: 1 }, "a"), f({ b: 2, a: 3 }, "a"), f([2], 0), f("text", "length")];
