// The result must be the runtime's, bit for bit.
// phases: typed-lowering
// fires: reduce-power
function f(x) { return Math.pow(x, -0.5); }
for (let i = 0; i < 3000; i++) f(i + 0.5);
const results = [[2, 3, 10, 0, -0, -Infinity, Infinity, -1, NaN, 5e-324].map(f)];
