// The operands and the sum have all been int32.
// phases: bytecode, graph-building
// fires: speculate-int32
// declines: speculate-number, speculate-string
// deopts: overflow
function f(a, b) { return a + b; }
for (let i = 0; i < 3000; i++) f(i, 1);
const results = [f(1, 2), f(2147483647, 1)];
