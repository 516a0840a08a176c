// A computed name is looked for in the shared cache before the runtime is called.
// phases: graph-building
// fires: probe-by-key
function f(object, key) { return object[key]; }
const point = { x: 1, y: 2 };
for (let i = 0; i < 3000; i++) f(point, i & 1 ? "x" : "y");
const results = [f(point, "z"), f({ y: 3 }, "y"), f([4], 0), f("text", "length")];
