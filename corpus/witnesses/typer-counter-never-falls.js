// birdstrike-finding: 1
// fault: typer-counter-never-falls
// options: --eager

function f() {
  let wentBelow = false;
  for (let i = 0, k = 0; k < 4; k++, i++) {
    if (i < 0) wentBelow = true;
    if (k == 1) i = -5;
  }
  return wentBelow;
}
for (let i = 0; i < 3; i++) print(f());
