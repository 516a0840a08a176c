// `x * 0` may be -0 or NaN.
// phases: typed-lowering
// declines: fold-constant
function f(x) { return x * 0; }
for (let i = 0; i < 3000; i++) f(i + 0.5);
const results = [f(1), f(-1), f(Infinity)];
