// Subtraction is not commutative.
// phases: typed-lowering
// declines: number-values
function f(a, b) { a &= 7; b &= 7; return (a - b) ^ (b - a); }
for (let i = 0; i < 3000; i++) f(i, 3);
const results = [f(7, 1)];
