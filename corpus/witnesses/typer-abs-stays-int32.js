// birdstrike-finding: 1
// fault: typer-abs-stays-int32
// options: --eager

function f() {
  print(Math.abs(-2147483648));
}
for (const v of [0, 0, 0]) print(f());
