// birdstrike-finding: 1
// verdict: miscompile
// subject: birdstrike
// options: --eager
// expected: true

// The divisor's range spans zero, although the product of its bounds is too small to show that.
function isHuge(a, b) {
  var divisor = a ? 1e-200 : b ? -1e-200 : 1e-300;
  return 1 / divisor > 1e250;
}
for (var i = 0; i < 9; i++) isHuge(i & 1, i & 2);
print(isHuge(0, 0));
