// With an initial value, the loop of `reduce` has no case for the first element.
// phases: escape-analysis
// fires: call-array-loop, inline-function
function f(array) { return array.reduce((sum, x) => sum + x, 0); }
for (let i = 0; i < 3000; i++) f([1, 2, 3]);
const results = [f([]), f([4, 5]), f([1, , 3])];
