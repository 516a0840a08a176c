// A value that one arm uses sinks into that arm.
// phases: scheduling
// declines: split-among-branches
function f(x, a) { const y = x ^ 5; if (a) return y; return 0; }
for (let i = 0; i < 3000; i++) f(i, i % 2);
const results = [f(1, 1), f(1, 0)];
