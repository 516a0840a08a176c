// A result of 2^31 or more is boxed as unsigned.
// phases: simplified-lowering
function f(x) { return x >>> 0; }
for (let i = 0; i < 3000; i++) f(-i);
const results = [f(-1), f(1)];
