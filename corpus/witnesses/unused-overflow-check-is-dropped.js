// birdstrike-finding: 1
// fault: unused-overflow-check-is-dropped
// options: --eager

function f(a) {
  return a + 1 > 2147483647;
}
for (let i = 0; i < 3; i++) f(1);
print(f(2147483647));
