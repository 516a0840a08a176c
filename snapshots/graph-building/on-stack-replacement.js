// The code takes over a running loop, with the frame's registers as its parameters.
// compilation: loop
// phases: graph-building
// flags: --disable loop-peeling
function f(n) { let bits = 0; for (let i = 0; i < n; i++) bits ^= i; return bits; }
const results = [f(20001), f(20002)];
