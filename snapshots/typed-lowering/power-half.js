// This is not quite a square root, as -0 and -Infinity show.
// phases: typed-lowering
// fires: reduce-power
function f(x) { return x ** 0.5; }
for (let i = 0; i < 3000; i++) f(i + 0.5);
const results = [[2, -0, -Infinity, Infinity, -1, NaN, 5e-324].map(f)];
