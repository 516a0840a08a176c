// birdstrike-finding: 1
// fault: peeled-constant-stays
// options: --eager

function f(n) {
  let older = 0, old = 1;
  for (let i = 0; i < n; i++) {
    older = old;
    old = i + 5;
    if (i == n - 2) print(older);
  }
  return older;
}
for (let i = 0; i < 3; i++) print(f(3));
