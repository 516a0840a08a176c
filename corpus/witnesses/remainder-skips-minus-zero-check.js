// birdstrike-finding: 1
// fault: remainder-skips-minus-zero-check
// options: --eager

function f(a, b) {
  return Object.is(a % b, -0);
}
for (let i = 0; i < 3; i++) f(7, 3);
print(f(-3, 3));
