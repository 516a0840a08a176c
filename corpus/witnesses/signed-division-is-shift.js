// birdstrike-finding: 1
// fault: signed-division-is-shift
// options: --eager

function f(a) {
  return (a | 0) / 4 | 0;
}
for (let i = 0; i < 3; i++) print(f(-1));
