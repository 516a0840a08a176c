// The peeled iteration checks and loads `o.x`, so the loop does not.
// phases: load-elimination
// fires: peel-loop
function f(o, n) { let x = 0; do x = o.x; while (n--); return x; }
for (let i = 0; i < 3000; i++) f({ x: i }, 1);
const results = [f({ x: 1 }, 0), f({ x: 2 }, 5)];
