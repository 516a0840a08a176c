// birdstrike-finding: 1
// fault: materialized-shape-is-stale
// options: --eager

function f(x) {
  const o = {};
  o.late = 1;
  return x + 1 > 2 ? JSON.stringify(o) : 0;
}
for (let i = 0; i < 3; i++) f(0);
print(f(2.5));
