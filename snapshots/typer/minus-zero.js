// Zero times a negative number is -0.
// phases: typer
function f(x) { return (x & 3) * -2; }
for (let i = 0; i < 3000; i++) f(i);
const results = [f(0), f(3)];
