// birdstrike-finding: 1
// fault: unsigned-restored-as-signed
// options: --eager

function f(a, b) {
  const unsigned = a >>> 0;
  b.n = 0;
  return b.x + 1 > 0 ? unsigned : 0;
}
for (let i = 0; i < 3; i++) f(-1, { n: 1, x: 1 });
print(f(-1, { n: 1, x: 0.5 }));
