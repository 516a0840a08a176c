// A swap by destructuring makes neither an iterator nor an array.
// phases: escape-analysis
// fires: iterate-by-index, skip-iterator-close, replace-allocation
// deopts: not an int32
function f(a, b) { [a, b] = [b, a]; return a - b; }
for (let i = 0; i < 3000; i++) f(i, 1);
const results = [f(1, 2), f(0.5, 2)];
