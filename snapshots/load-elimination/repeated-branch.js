// The outer branch decides the inner one.
// phases: load-elimination
// fires: eliminate-branch
// flags: --disable cut-unreached-code
function f(x) { if (x) return x ? 1 : 2; return 3; }
for (let i = 0; i < 3000; i++) f(i % 2);
const results = [f(0), f(1)];
