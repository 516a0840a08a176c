// A product of two int32 values may round, so it is truncated as the double that it is.
// phases: forward-pass
// declines: truncate-sum
// flags: --max-tier middle
function f(a, b) { return a * b | 0; }
for (let i = 0; i < 3000; i++) f(2 ** 31 - 1, i + 2);
const results = [f(2 ** 31 - 1, 2 ** 31 - 1)];
