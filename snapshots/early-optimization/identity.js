// Once a double is truncated, `| 0` has nothing left to do.
// phases: early-optimization
// fires: fold-machine-identity
function f(x) { return x | 0; }
for (let i = 0; i < 3000; i++) f(i + 0.5);
const results = [[1.5, -0, NaN, 2 ** 32 + 1, -(2 ** 63)].map(f)];
