// A deopt must not repeat the store, so the check after it has a frame state of its own.
// phases: graph-building
// declines: reuse-checkpoint
// deopts: not an int32
var count = 0;
function f(x) { count = count | 1; return x | 2; }
for (let i = 0; i < 3000; i++) f(i);
const results = [f(1), f(0.5)];
