// birdstrike-finding: 1
// fault: holey-double-read-as-value
// options: --eager

function f(a) {
  return a[1];
}
for (let i = 0; i < 3; i++) print(f([0.5, , 1.5]));
