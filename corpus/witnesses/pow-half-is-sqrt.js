// birdstrike-finding: 1
// fault: pow-half-is-sqrt
// options: --eager

function f(a) {
  return a ** 0.5;
}
for (let i = 0; i < 3; i++) f(4.5);
print(f(-Infinity));
