// A field that differs between two paths becomes a phi.
// phases: escape-analysis
// fires: replace-allocation
function f(flag) { const box = { x: 1 }; if (flag) box.x = 2; return box.x; }
for (let i = 0; i < 3000; i++) f(i % 2);
const results = [f(0), f(1)];
