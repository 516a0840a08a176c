// The difference is computed once.
// phases: forward-pass
// fires: use-known-value
// flags: --max-tier middle
function f(a, b) { return (a - b) * (a - b); }
for (let i = 0; i < 3000; i++) f(i + 0.5, 0.25);
const results = [f(1.5, 1), f(0, 0)];
