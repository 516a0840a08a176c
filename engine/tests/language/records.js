// Objects that share their shape through changes which would otherwise make them dictionaries.
const keysIn = object => { const keys = []; for (const key in object) keys.push(key); return keys.join(""); };

check(["a", "ax", "a", "0a", "a1"], () => {
  const parent = {}, make = () => ({ __proto__: parent, a: 1 }), seen = [keysIn(make())];
  parent.x = 1;
  seen.push(keysIn(make()));
  Object.defineProperty(parent, "x", { enumerable: false });
  seen.push(keysIn(make()), keysIn(Object.assign(make(), [0])));
  Object.setPrototypeOf(parent, { 1: 1 });
  return [...seen, keysIn(make())];
});
check("ac", () => {
  const o = { a: 1, b: 2, c: 3 };
  let seen = "";
  for (const key in o) { seen += key; delete o.b; }
  return seen;
});
check([true, 1, 2, 7], () => {
  const parent = { get sum() { return this.a + this.g; } };
  const o = Object.assign({}, { a: 1, b: 2, c: 3, d: 4, e: 5, f: 5, g: 6 });
  Object.setPrototypeOf(o, parent);
  return [Object.getPrototypeOf(o) === parent, o.a, o.b, o.sum];
});
check([{ a: 1 }, { a: 2 }, {}, { a: 2, b: 2, 0: 2 }], () => {
  const levels = [Object.freeze, Object.seal, Object.preventExtensions, it => it];
  return levels.map((level, i) => {
    const o = level({ a: 1 });
    if (i < 3) delete o.a;
    o.a = o.b = o[0] = 2;
    return o;
  });
});
check([true, false, 2], () => {
  class Counter { #count = 1; next() { return ++this.#count; } }
  const frozen = Object.freeze(new Counter());
  return [Object.isFrozen(frozen), Object.isExtensible(frozen), frozen.next()];
});
check([{ b: 3, a: 2 }, { a: 1 }, { a: 1 }], () => [
  { get b() { return 1; }, ...{ a: 2, b: 3 } },
  { ...{ get a() { return 1; } } },
  { ...Object.defineProperty({ a: 1 }, "hidden", { value: 2 }) },
]);

// A frozen array can be read like any other, and never written.
for (const values of [[1, 2], [0.5, 2], ["a", {}], [], [1, , 3], Object.assign([1], { extra: 2 })]) {
  check([true, values, values, values, false, "TypeError", "TypeError", "TypeError", values], () => {
    "use strict";
    const frozen = Object.freeze(Object.assign([], values));
    return [
      Object.isFrozen(frozen), [...frozen], frozen.slice(), values.map((_, index) => frozen[index]),
      Reflect.defineProperty(frozen, 0, { value: 9 }), fails(() => { frozen[0] = 9; }), fails(() => frozen.push(9)),
      fails(() => { frozen.length = 9; }), Array.from(Object.create(frozen)),
    ];
  });
}

// `in` tells a property that is undefined from one that is missing.
check([true, true, false, true, false], () => {
  const parent = { inherited: undefined }, child = Object.create(parent), has = (key) => key in child;
  child.own = undefined;
  return [has("own"), has("inherited"), has("late"), (parent.late = 1, has("late")), (delete parent.late, has("late"))];
});

// Listing a record visits the keys that it had at first, while they last.
check([["a", 1], ["c", 3]], () => {
  const record = { a: 1, b: 2, c: 3 }, copy = { set a(value) { seen.push(["a", value]); delete record.b; record.d = 4; } };
  const seen = [];
  Object.assign(copy, record);
  return [...seen, ...Object.entries(copy).slice(1)];
});
