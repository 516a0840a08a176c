// A small function is inlined into itself, but only once.
// phases: inlining
// fires: inline-function
function f(x) { return x ? f(x - 1) + 1 : 0; }
for (let i = 0; i < 3000; i++) f(3);
const results = [f(3), f(0)];
