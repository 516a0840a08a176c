// birdstrike-finding: 1
// fault: deopt-ignores-zero-sign
// options: --eager

function f(a, o) {
  const product = (a & 7) * -1;
  o.n = 0;
  return o.x > 0 ? 1 / product : product | 0;
}
for (let i = 0; i < 3; i++) f(0, { n: 1, x: 0 });
print(f(0, { n: 1, x: 1 }));
