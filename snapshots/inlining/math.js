// A `Math` function of a number is an operator.
// phases: inlining
// fires: inline-math
// deopts: not a number
function f(x) { return Math.sqrt(x); }
for (let i = 0; i < 3000; i++) f(i);
const results = [f(4), f(-0), f(-1), f("9")];
