// birdstrike-finding: 1
// fault: min-max-ignores-zero-sign
// options: --eager

function f(a) {
  return 1 / Math.min((a & 7) * -1, 0);
}
for (let i = 0; i < 3; i++) print(f(0));
