// With NaN, `!(a < b)` is true and `b <= a` is false.
// phases: typed-lowering
// declines: fold-negation
function f(a, b) { return !(a < b); }
for (let i = 0; i < 3000; i++) f(i, 0.5);
const results = [f(NaN, 1), f(1, 2)];
