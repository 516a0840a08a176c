// Only `push` of one value is inlined.
// phases: inlining
// declines: inline-array-builtin
function f(array, x) { return array.push(x, x); }
for (let i = 0; i < 3000; i++) f([1], i);
const results = [f([1], 2)];
