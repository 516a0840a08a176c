// The object is stored in a global.
// phases: escape-analysis
// declines: replace-allocation
var last = null;
function f(x) { const box = { x }; last = box; return box.x; }
for (let i = 0; i < 3000; i++) f(i);
const results = [f(1), last];
