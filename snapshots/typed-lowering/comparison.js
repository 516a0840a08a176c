// Booleans are compared as numbers.
// phases: typed-lowering
// fires: lower-comparison
// flags: --disable speculate-int32,speculate-number
function f(a, b) { return !a < !b; }
for (let i = 0; i < 3000; i++) f(i, 0);
const results = [f(1, 0), f(0, 0)];
