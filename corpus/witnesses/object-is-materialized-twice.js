// birdstrike-finding: 1
// fault: object-is-materialized-twice
// options: --eager

function f(x) {
  const first = { n: 1 }, second = first;
  return x + 1 > 2 ? Object.is(first, second) : 0;
}
for (let i = 0; i < 3; i++) f(0);
print(f(2.5));
