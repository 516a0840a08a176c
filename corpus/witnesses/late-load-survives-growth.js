// birdstrike-finding: 1
// fault: late-load-survives-growth
// options: --eager

function f(a, i) {
  const first = a[0];
  a[i] = 5;
  return first;
}
for (let i = 0; i < 4; i++) {
  const a = [1];
  f(a, 1);
  print(a);
}
