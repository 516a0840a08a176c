// birdstrike-finding: 1
// fault: virtual-field-lacks-phi
// options: --eager

function f(flag) {
  const o = { x: 1 };
  if (flag) o.x = 2;
  return o.x;
}
for (let i = 0; i < 4; i++) print(f(i & 1));
