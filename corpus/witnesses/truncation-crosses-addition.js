// birdstrike-finding: 1
// fault: truncation-crosses-addition
// options: --eager

function f(i) {
  return (i & 7) * 0.5 + 0.5 | 0;
}
for (let i = 0; i < 4; i++) print(f(i));
