// The sum itself is returned, so its check stays. The unused negation goes.
// phases: trimming
// declines: drop-unused-overflow-check
// deopts: overflow
function f(a, b) { const unused = !a; return a + b; }
for (let i = 0; i < 3000; i++) f(i, 1);
const results = [f(2147483647, 1)];
