// birdstrike-finding: 1
// fault: osr-entry-loses-local
// options: --eager

function f() {
  let i = 0;
  const kept = 5;
  while (i < 20) i++;
  return kept;
}
print(f());
