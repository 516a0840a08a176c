// birdstrike-finding: 1
// fault: division-skips-overflow-check
// options: --eager

function f(a, b) {
  return a / b;
}
for (let i = 0; i < 3; i++) f(6, 3);
print(f(-2147483648, -1));
