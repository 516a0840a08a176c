// birdstrike-finding: 1
// fault: overflow-exit-holds-sum
// options: --eager

function f(a, o) {
  let n = a | 1;
  o.n = 0;
  return n + 1;
}
for (let i = 0; i < 3; i++) f(1, { n: 1 });
print(f(2147483647, { n: 1 }));
