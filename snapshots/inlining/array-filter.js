// An array with a species of its own does not take the loop of `filter`.
// phases: escape-analysis
// fires: call-array-loop, inline-function
function f(array) { return array.filter(x => x > 1); }
for (let i = 0; i < 3000; i++) f([1, 2, 3]);
const other = Object.assign([1, 2], { constructor: { [Symbol.species]: Object } });
const results = [f([]), f([4, 0]), f(other)];
