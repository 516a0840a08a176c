// birdstrike-finding: 1
// fault: virtual-field-lacks-loop-phi
// options: --eager

function f(n) {
  const o = { count: 0 };
  for (let i = 0; i < n; i++) if (i & 1) o.count++;
  return o.count;
}
for (let i = 0; i < 3; i++) print(f(4));
