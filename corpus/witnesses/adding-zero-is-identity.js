// birdstrike-finding: 1
// fault: adding-zero-is-identity
// options: --eager

function f(a) {
  return 1 / (a + 0);
}
for (let i = 0; i < 3; i++) f(0.5);
print(f(-0));
