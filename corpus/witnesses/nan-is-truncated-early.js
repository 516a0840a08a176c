// birdstrike-finding: 1
// fault: nan-is-truncated-early
// options: --eager

function f(a, b) {
  return (a | 0) % (b | 0) + 1 | 0;
}
for (let i = 0; i < 3; i++) print(f(1, 0));
