// birdstrike-finding: 1
// fault: min-of-one-skips-conversion
// options: --eager

function f(a) {
  return typeof Math.min(a);
}
for (let i = 0; i < 3; i++) f(1);
print(f("1"));
