// The product is tested for overflow, and a zero for a negative factor.
// phases: machine-lowering
// fires: expand-checked-arithmetic
function f(a, b) { return a * b; }
for (let i = 0; i < 3000; i++) f(i, 3);
const results = [f(2, 3), f(0, -1), f(65536, 65536)];
