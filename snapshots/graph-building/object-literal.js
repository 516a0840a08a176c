// A literal is an allocation and its stores.
// phases: graph-building
// fires: allocate-inline
function f(x) { return { x }; }
for (let i = 0; i < 3000; i++) f(i);
const results = [f(1), f("a")];
