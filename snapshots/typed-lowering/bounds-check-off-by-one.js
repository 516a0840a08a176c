// `<=` lets the index reach the length.
// phases: load-elimination
// declines: remove-bounds-check
// deopts: out of bounds
// flags: --disable loop-peeling
function f(array, stop) { for (let i = 0; i <= array.length; i++) if (array[i] === stop) return i; }
for (let i = 0; i < 3000; i++) f([1, 2], 2);
const results = [f([1, 2], 1), f([1, 2], 3)];
