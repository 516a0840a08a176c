// The shape of an object that was just made is known.
// phases: load-elimination
// fires: fold-shape-test
function f(x) { const o = { x }; o.x = 1; return o; }
for (let i = 0; i < 3000; i++) f(i);
const results = [f(2)];
