// `forEach` becomes a loop with its callback inside, and neither closure nor context is made.
// phases: escape-analysis
// fires: call-array-loop, inline-function, inline-array-builtin
function f(array) { let sum = 0; array.forEach(x => { sum += x; }); return sum; }
for (let i = 0; i < 3000; i++) f([1, 2, 3]);
const results = [f([]), f([4, 5]), f([1, 2 ** 31 - 1, 3])];
