// birdstrike-finding: 1
// fault: truncated-multiply-wraps
// options: --eager

function f(a, b) {
  return (a | 0) * (b | 0) | 0;
}
for (let i = 0; i < 3; i++) print(f(2147483647, 2147483647));
