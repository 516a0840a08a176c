// birdstrike-finding: 1
// fault: typer-ceil-omits-minus-zero
// options: --eager

function f(x) {
  return Object.is(Math.ceil((x & 1) - 0.5), -0);
}
for (let i = 0; i < 3; i++) print(f(0));
