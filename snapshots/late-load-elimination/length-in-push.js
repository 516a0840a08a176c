// Lowering the growth of the elements loads the length a second time.
// phases: late-load-elimination
// fires: eliminate-late-load
function f(array) { array.push(2); return array; }
for (let i = 0; i < 3000; i++) f([1]);
const results = [f([1]), f([0.5])];
