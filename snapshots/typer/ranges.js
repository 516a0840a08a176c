// Ranges pass through arithmetic. The untyper then removes all types.
// phases: typer, untyper
function f(x) { return (x & 15) + (x >>> 28) - 3; }
for (let i = 0; i < 3000; i++) f(i);
const results = [f(-1), f(0)];
