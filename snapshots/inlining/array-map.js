// A result that does not fit leaves the loop of `map` in the middle, with the array made so far.
// phases: escape-analysis
// fires: call-array-loop, inline-function
function f(array) { return array.map(x => x * x); }
for (let i = 0; i < 3000; i++) f([1, 2, 3]);
const results = [f([]), f([4, 5]), f([1, 65536, 3])];
