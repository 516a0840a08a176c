// birdstrike-finding: 1
// fault: typer-negative-mask-is-small
// options: --eager

function f(a) {
  return (a & -4) > 4;
}
for (let i = 0; i < 3; i++) print(f(100));
