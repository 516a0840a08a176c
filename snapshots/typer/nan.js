// A remainder by what may be zero may be NaN.
// phases: typer
function f(a, b) { return (a & 7) % (b & 3); }
for (let i = 0; i < 3000; i++) f(i, i);
const results = [f(1, 0), f(7, 3)];
