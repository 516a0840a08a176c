// Right: inner,outer. Boa 0.22: inner. A `break` out of two `for-of` loops closes one iterator.
const closed = [];
const named = (name) => ({
  [Symbol.iterator]() { return this; },
  next: () => ({}),
  return() { closed.push(name); return {}; },
});
outer: for (const a of named("outer")) for (const b of named("inner")) break outer;
print(closed);
