// birdstrike-finding: 1
// fault: generic-addition-commutes
// options: --eager

function f(text) {
  return 1 + text;
}
for (let i = 0; i < 3; i++) print(f("a"));
