// The sum may pass 32 bits, but only those are used.
// phases: simplified-lowering
// fires: truncate
function f(a, b) { return (a + b) >> 1; }
for (let i = 0; i < 3000; i++) f(i, 1);
const results = [f(2147483647, 1), f(-2147483648, -1)];
