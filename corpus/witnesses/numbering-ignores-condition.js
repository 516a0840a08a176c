// birdstrike-finding: 1
// fault: numbering-ignores-condition
// options: --eager

function f(a, b) {
  return [a < b, a <= b].join();
}
for (let i = 0; i < 3; i++) print(f(1, 1));
