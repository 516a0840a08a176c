// The field holds that value already.
// phases: load-elimination
// fires: eliminate-store
function f(o) { o.x = o.x; return o; }
for (let i = 0; i < 3000; i++) f({ x: i });
const results = [f({ x: 1 })];
