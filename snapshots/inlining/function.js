// A deopt inside two inlined calls rebuilds three frames.
// phases: inlining
// fires: inline-function
// deopts: overflow
const inner = (x) => x + 1;
const outer = (x) => typeof inner(x);
function f(x) { return outer(x); }
for (let i = 0; i < 3000; i++) f(i);
const results = [f(1), f(2147483647)];
