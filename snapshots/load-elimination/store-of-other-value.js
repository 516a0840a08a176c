// The value comes from another field.
// phases: load-elimination
// declines: eliminate-store
function f(o) { o.x = o.y; return o; }
for (let i = 0; i < 3000; i++) f({ x: 0, y: i });
const results = [f({ x: 1, y: 2 })];
