// birdstrike-finding: 1
// fault: branch-fact-outlives-branch
// options: --eager

function f(a, b) {
  let n = 0;
  if (a < b) n += 1;
  if (a < b) n += 2;
  return n;
}
for (let i = 0; i < 4; i++) print(f(i & 1, 1));
