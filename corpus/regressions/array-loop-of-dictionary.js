// birdstrike-finding: 1
// verdict: miscompile
// subject: birdstrike
// options: --eager --stress-shapes 446
// expected: 239400

// Whether an array is a dictionary must not decide which loop `reduce` runs: they count other steps.
const kept = [];
function f(i) {
  kept.push({ i }, { i }, { i });
}
for (let i = 0; i < 400; i++) f(i);
print(kept.reduce((sum, o) => sum + o.i, 0));
