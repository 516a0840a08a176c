// birdstrike-finding: 1
// fault: builtin-drops-arguments
// options: --eager

function f(a, b) {
  return Math.min(a, b, 0);
}
for (let i = 0; i < 3; i++) print(f(1, 2));
