// The mask does not change, so it is computed before the loop.
// phases: scheduling
// fires: hoist-from-loop
// flags: --disable loop-peeling
function f(x, n) { x &= 255; do n ^= x << 2; while (n & 4); return n; }
for (let i = 0; i < 3000; i++) f(1, i);
const results = [f(1, 0), f(2, 8)];
