// A call with too few arguments stays a call.
// phases: inlining
// declines: inline-math
function f(x) { return Math.pow(x); }
for (let i = 0; i < 3000; i++) f(i);
const results = [f(4)];
