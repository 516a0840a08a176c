// birdstrike-finding: 1
// fault: bounds-check-ignores-last-iteration
// options: --eager

function f(a, stop) {
  let last;
  for (let i = 0; i <= a.length; i++) {
    last = a[i];
    if (last === stop) break;
  }
  return last;
}
for (let i = 0; i < 3; i++) f(new Int32Array([1, 2, 3]), 3);
print(f(new Int32Array([1, 2, 3]), 9));
