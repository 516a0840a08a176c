// Only two of three paths use the value, so each of them gets a copy.
// phases: scheduling
// fires: split-among-branches
function f(x, a, b) { const y = x ^ 5; if (a) return y; if (b) return y; return 0; }
for (let i = 0; i < 3000; i++) f(i, i % 2, i % 3);
const results = [f(1, 1, 0), f(1, 0, 1), f(1, 0, 0)];
