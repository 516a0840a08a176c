// birdstrike-finding: 1
// fault: round-adds-half
// options: --eager

function f(a) {
  return Math.round(a);
}
for (let i = 0; i < 3; i++) print(f(0.49999999999999994));
