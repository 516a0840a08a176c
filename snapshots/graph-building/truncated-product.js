// A product that overflows may lose its low bits.
// phases: graph-building
// declines: bypass-overflow-check
function f(a, b) { return (a * b) | 0; }
for (let i = 0; i < 3000; i++) f(i, 1);
const results = [f(2147483647, 2147483647)];
