// birdstrike-finding: 1
// verdict: miscompile
// subject: birdstrike
// options: --eager
// expected: 1

// A sum that is whole only behind a check must not lend its type to an equal sum elsewhere.
var sink;
function inner(a, b, x, on) {
  var v = x * 1.5;
  a[0] = v;
  if (on) sink = b[0] + 1;
  return Math.floor(v + 1);
}
function outer(a, x, on) {
  return inner(a, a, x, on);
}
var any = ["s"], ints = [1];
for (var i = 0; i < 4; i++) inner(any, ints, 0.3, i < 2);
for (var i = 0; i < 9; i++) outer(any, 0.3, false);
print(outer(any, 0.3, false));
