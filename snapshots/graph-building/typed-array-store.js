// A store that clamps.
// phases: graph-building
// fires: speculate-elements
function f(array, x) { array[0] = x; return array; }
const bytes = new Uint8ClampedArray(1);
for (let i = 0; i < 3000; i++) f(bytes, i / 2);
const results = [[-1, 0.5, 1.5, 300, NaN].map((x) => f(bytes, x)[0])];
