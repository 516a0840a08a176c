// birdstrike-finding: 1
// fault: operand-is-read-late
// options: --eager

function f() {
  let d = 1;
  print(d + (d = 0));
}
f();
f();
print(f());
