// An int32 is its own floor, and is true unless its bits are zero.
// phases: forward-pass
// fires: use-known-operands
// flags: --max-tier middle
function f(x) { return Math.floor(x | 0) ? 1 : 2; }
for (let i = 0; i < 3000; i++) f(i % 2);
const results = [f(0), f(-1)];
