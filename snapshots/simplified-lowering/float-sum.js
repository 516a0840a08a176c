// Doubles are unboxed, added and boxed.
// phases: simplified-lowering
// declines: fuse-overflow-check, select-int32, truncate
function f(a, b) { return a + b; }
for (let i = 0; i < 3000; i++) f(i, 0.5);
const results = [f(0.5, 0.5), f(-0, -0)];
