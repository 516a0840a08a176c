// The loop's condition has compared the index with the same length.
// phases: load-elimination
// fires: remove-bounds-check
// flags: --disable loop-peeling
function f(array) { let last; for (let i = 0; i < array.length; i++) last = array[i]; return last; }
for (let i = 0; i < 3000; i++) f([1, i]);
const results = [f([1, 2, 3]), f([])];
