// birdstrike-finding: 1
// fault: negated-comparison-flipped
// options: --eager

function f(a, b) {
  return !(a < b);
}
for (let i = 0; i < 3; i++) f(0.5, 1);
print(f(NaN, 1));
