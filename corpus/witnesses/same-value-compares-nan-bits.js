// birdstrike-finding: 1
// fault: same-value-compares-nan-bits
// options: --eager

function f(x) {
  return Object.is(x / x, NaN);
}
for (let i = 0; i < 3; i++) print(f(0));
