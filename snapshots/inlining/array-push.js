// `push` grows the elements only when they are full.
// phases: inlining
// fires: inline-array-builtin
function f(array, x) { array.push(x); return array; }
for (let i = 0; i < 3000; i++) f([1], i);
const results = [f([1], 2), f([1], 0.5)];
