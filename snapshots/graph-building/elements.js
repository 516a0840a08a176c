// A load from packed int32 elements.
// phases: graph-building
// fires: speculate-elements
// deopts: out of bounds
function f(array, index) { return array[index]; }
for (let i = 0; i < 3000; i++) f([1, 2], i % 2);
const results = [f([1, 2], 1), f([1, 2], 2)];
