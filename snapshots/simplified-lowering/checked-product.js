// A product and its check become one operation, which also looks out for -0.
// phases: simplified-lowering
// fires: fuse-overflow-check
// declines: truncate
// deopts: minus zero
function f(a, b) { return a * b; }
for (let i = 0; i < 3000; i++) f(i, 2);
const results = [f(3, 4), f(0, -1)];
