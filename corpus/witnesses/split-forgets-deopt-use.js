// birdstrike-finding: 1
// fault: split-forgets-deopt-use
// options: --eager

function f(a, flag, o) {
  const low = a & 7;
  o.n = 0;
  if (flag) return low + 1;
  return o.x + low;
}
for (let i = 0; i < 4; i++) f(i, i & 1, { n: 1, x: 1 });
print(f(5, 0, { n: 1, x: 0.5 }));
