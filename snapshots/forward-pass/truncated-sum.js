// The sum has overflowed before, so it is a double. Only its low bits are wanted.
// phases: forward-pass
// fires: truncate-sum
// flags: --max-tier middle
function f(a, b) { return a + b | 0; }
for (let i = 0; i < 3000; i++) f(2 ** 31 - 1, i);
const results = [f(2 ** 31 - 1, 1), f(-1, 1)];
