// Everything depends on the counter.
// phases: scheduling
// declines: hoist-from-loop
// flags: --disable loop-peeling
function f(n) { do n >>= 1; while (n & 1); return n; }
for (let i = 0; i < 3000; i++) f(i);
const results = [f(23)];
