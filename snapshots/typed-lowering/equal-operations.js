// The same operation on the same values is done once.
// phases: typed-lowering
// fires: number-values
function f(x) { const y = x & 255; return (y ^ 5) + (y ^ 5); }
for (let i = 0; i < 3000; i++) f(i);
const results = [f(7)];
