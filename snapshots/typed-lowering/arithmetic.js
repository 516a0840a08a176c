// With no guess at all, the types show that a sum of booleans runs no program code.
// phases: typed-lowering
// fires: lower-arithmetic
// flags: --disable speculate-int32,speculate-number
function f(a, b) { return !a + !b; }
for (let i = 0; i < 3000; i++) f(i, 0);
const results = [f(0, 0), f(1, 0)];
