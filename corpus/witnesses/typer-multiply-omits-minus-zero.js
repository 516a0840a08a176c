// birdstrike-finding: 1
// fault: typer-multiply-omits-minus-zero
// options: --eager

function f(a, b) {
  return Object.is(a * b, -0);
}
for (let i = 0; i < 3; i++) print(f(-1, 0));
