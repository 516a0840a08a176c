// Rounding goes up, and steps back if the value is below halfway. Adding a half would be inexact.
// phases: machine-lowering
// fires: expand-number-operation
function f(x) { return Math.round(x); }
for (let i = 0; i < 3000; i++) f(i + 0.25);
const results = [f(0.49999999999999994), f(-0.25), f(2.5), f(-2.5)];
