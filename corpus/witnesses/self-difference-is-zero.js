// birdstrike-finding: 1
// fault: self-difference-is-zero
// options: --eager

function f(x) {
  return x - x;
}
for (let i = 0; i < 3; i++) f(0.5);
print(f(Infinity));
