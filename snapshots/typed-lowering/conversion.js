// The product has seen booleans, but one operand is a number already.
// phases: typed-lowering
// fires: remove-conversion
function f(x, flag) { return (x & 7) * flag; }
for (let i = 0; i < 3000; i++) f(i, true);
const results = [f(3, true), f(3, false)];
