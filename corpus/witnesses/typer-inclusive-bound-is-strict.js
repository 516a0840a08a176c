// birdstrike-finding: 1
// fault: typer-inclusive-bound-is-strict
// options: --eager

function f() {
  for (let i = 0; i >= 0; i--) {}
}
f();
f();
