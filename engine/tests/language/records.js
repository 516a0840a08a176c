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
