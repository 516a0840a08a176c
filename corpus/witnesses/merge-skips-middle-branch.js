// birdstrike-finding: 1
// fault: merge-skips-middle-branch
// options: --eager --stress-feedback 997

function f(a) {
  let n = 0;
  switch (a) {
    case 0: break;
    case 1: n = 5; break;
    case 2: break;
  }
  return n;
}
for (let i = 0; i < 3; i++) print(f(1));
