// The second access needs neither a check nor a load.
// phases: load-elimination
// fires: eliminate-load, eliminate-check
function f(o) { return o.x ^ o.x; }
for (let i = 0; i < 3000; i++) f({ x: i });
const results = [f({ x: 1 })];
