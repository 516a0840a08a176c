// birdstrike-finding: 1
// verdict: nonconformance
// subject: birdstrike
// expected: 1099 0.5 false 7 false 1099

// Sparse elements become dense once they fill up, but only if nothing else keeps them sparse.
function fill(target) {
  for (let i = 1099; i > 800; i--) target[i] = i;
  return target;
}
const plain = fill([]);
plain[0] = 0.5;
const fixed = fill(Object.defineProperty([], 5, { value: 7 }));
const heir = Object.create(fill(Object.getPrototypeOf(Object.create({}))));
print(plain.pop(), plain.shift(), 0 in plain, fixed[5], delete fixed[5], heir[1099]);
