// The builtin is known by its identity, whatever name leads to it.
// phases: typed-lowering
// fires: inline-math, reduce-power
const pow = Math.pow;
function f(x) { return pow(x, 2); }
for (let i = 0; i < 3000; i++) f(i);
const results = [f(3), f(-0), f(1e200), f(NaN)];
