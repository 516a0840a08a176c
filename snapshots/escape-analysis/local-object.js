// The object never leaves the function.
// phases: escape-analysis
// fires: replace-allocation
function f(x, y) { const point = { x, y }; return point.y; }
for (let i = 0; i < 3000; i++) f(0, i);
const results = [f(1, 2)];
