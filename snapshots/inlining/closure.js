// Closures of one function pass one test of their shared code, and bring their own contexts.
// phases: inlining
// fires: inline-function
const make = (x) => () => x;
function f(closure) { return closure(); }
for (let i = 0; i < 3000; i++) f(make(i));
const results = [f(make(1)), f(make("a"))];
