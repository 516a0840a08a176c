// birdstrike-finding: 1
// fault: store-misses-alias
// options: --eager

function f(a, b) {
  a.x = 1;
  b.x = 2;
  return a.x;
}
const o = { x: 0 };
for (let i = 0; i < 3; i++) print(f(o, o));
