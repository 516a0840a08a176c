// `a` and `b` may be one object, so `a.x` is loaded after the store.
// phases: load-elimination
function f(a, b) { a.x = 1; b.x = 2; return a.x; }
const both = { x: 0 };
for (let i = 0; i < 3000; i++) f({ x: 0 }, both);
const results = [f({ x: 0 }, both), f(both, both)];
