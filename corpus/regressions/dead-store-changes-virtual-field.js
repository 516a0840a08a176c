// birdstrike-finding: 1
// verdict: miscompile
// subject: birdstrike
// options: --eager
// expected: 5e-320 4096

// Stores behind checks that always fail must not decide in which form a deopt writes a virtual field.
function set(array, on) {
  if (on) array[0] = 1.5;
}
function pop(array, on) {
  if (on) array.pop();
}
function read(x, y, on, k) {
  var array = [x, "s"], object = { p: y };
  set(array, on);
  pop(object, on);
  k = k + 1;
  return array[0] + " " + object.p;
}
for (var i = 0; i < 4; i++) {
  set([0.5], true);
  pop([1, 2], true);
}
for (var i = 0; i < 9; i++) read(7, 7, false, 1);
print(read(5e-320, 4096, false, "deopt"));
