// Arrays of one length are spread into a plain call.
// phases: graph-building
// fires: expand-spread
// deopts: out of bounds
function f(pair) { return Math.max(...pair); }
for (let i = 0; i < 3000; i++) f([i, 1]);
const results = [f([1, 2]), f([1, 2, 3])];
