// One shape takes one test and one load.
// phases: graph-building
// fires: speculate-shape
// declines: embed-constant-property, probe-shared-cache
// deopts: wrong shape
function f(o) { return o.x; }
for (let i = 0; i < 3000; i++) f({ x: i });
const results = [f({ x: 1 }), f({ y: 1, x: 2 })];
