// A store to a property that exists.
// phases: graph-building
// fires: speculate-shape
// deopts: wrong shape
function f(o, x) { o.x = x; return o; }
for (let i = 0; i < 3000; i++) f({ x: 0 }, i);
const results = [f({ x: 0 }, 1), f(Object.freeze({ x: 0 }), 1)];
