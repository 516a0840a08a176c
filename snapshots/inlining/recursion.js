// A function is not inlined into itself.
// phases: inlining
// declines: inline-function
function f(x) { return x ? f(false) : 1; }
for (let i = 0; i < 3000; i++) f(true);
const results = [f(true), f(false)];
