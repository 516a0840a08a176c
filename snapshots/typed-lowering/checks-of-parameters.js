// Nothing is known of the operands or of their sum.
// phases: typed-lowering
// declines: remove-type-check, remove-overflow-check
// deopts: overflow
function f(a, b) { return a + b; }
for (let i = 0; i < 3000; i++) f(i, 1);
const results = [f(2147483647, 1)];
