// Only a loop's own counter is bounded.
// phases: typer
// declines: bound-induction-variable
function f(x) { return x < 3 ? x : 0; }
for (let i = 0; i < 3000; i++) f(i);
const results = [f(1), f(5)];
