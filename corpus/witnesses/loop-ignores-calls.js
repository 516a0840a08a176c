// birdstrike-finding: 1
// fault: loop-ignores-calls
// options: --eager

function f() {
  let d = 1;
  for (let j = 2; j > 0; j--) {
    for (let a = 0; a < 2; a += 2) {}
    (() => {
      d = 0;
    }).apply(0, arguments);
  }
  return d;
}
for (let i = 0; i < 2; i++) print(f());
