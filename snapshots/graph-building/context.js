// A captured variable lives in a context, which the closure holds.
// phases: bytecode, graph-building
// fires: allocate-inline
function f(x) { return () => x++; }
for (let i = 0; i < 3000; i++) f(i);
const results = [[f(5)].map((next) => [next(), next()])];
