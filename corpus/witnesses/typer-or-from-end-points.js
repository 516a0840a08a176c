// birdstrike-finding: 1
// fault: typer-or-from-end-points
// options: --eager

function f(a, b) {
  return ((a & 7) % 5 | (b & 7) % 5) > 4;
}
for (let i = 0; i < 3; i++) print(f(4, 3));
