// A comparison's result is a boolean already.
// phases: typed-lowering
// fires: lower-to-boolean
function f(a, b) { const less = a < b; return less ? 1 : 2; }
for (let i = 0; i < 3000; i++) f(i, 9);
const results = [f(1, 2), f(2, 1)];
