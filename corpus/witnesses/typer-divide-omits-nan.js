// birdstrike-finding: 1
// fault: typer-divide-omits-nan
// options: --eager

function f(a, b) {
  return Object.is(a / b, NaN);
}
for (let i = 0; i < 3; i++) print(f(0, 0));
