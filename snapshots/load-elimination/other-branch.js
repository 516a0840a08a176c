// Neither condition says anything of the other.
// phases: load-elimination
// declines: eliminate-branch, eliminate-check
function f(x, y) { if (x) return y ? 1 : 2; return 3; }
for (let i = 0; i < 3000; i++) f(i % 2, i % 3);
const results = [f(0, 0), f(1, 0), f(1, 1)];
