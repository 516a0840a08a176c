// birdstrike-finding: 1
// fault: typer-folds-shift-unmasked
// options: --eager

function f() {
  return 1 << 2147483645;
}
f();
f();
print(f());
