// A deopt inside the constructor still gives the new object.
// phases: inlining
// fires: inline-constructor
// deopts: not an int32
function Box(x) { this.x = x | 1; }
function f(x) { return new Box(x); }
for (let i = 0; i < 3000; i++) f(i);
const results = [f(2), f(0.5)];
