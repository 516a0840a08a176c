// birdstrike-finding: 1
// fault: applied-function-is-unguarded
// options: --eager

function f(a) {
  return a.call(null);
}
for (let i = 0; i < 3; i++) f(Math.max);
print(f(Math.min));
