same(Object.keys({ b: 1, 2: 1, a: 1, 1: 1 }), ["1", "2", "b", "a"]);
same(Object.entries({ get a() { delete this.b; return {}; }, b: 2, c: 3 }), [["a", {}], ["c", 3]]);
same(Object.assign({}, null, "ab", { c: 1 }), { 0: "a", 1: "b", c: 1 });
same(Object.fromEntries([["a", 1], [2, 3]]), { 2: 3, a: 1 });
same(Object.groupBy([1, 2, 3], x => (x % 2 ? "odd" : "even")), { odd: [1, 3], even: [2] });
same(Object.getOwnPropertyDescriptor([], "length"), { value: 0, writable: true, enumerable: false, configurable: false });
throws(TypeError, () => Object.defineProperty({}, "x", { get() {}, value: 1 }));
throws(TypeError, () => Object.setPrototypeOf(Object.prototype, {}));

// Only the list of descriptors holds the first value while the second getter runs.
const fresh = { get a() { return { value: [1], enumerable: true }; }, get b() { return { value: [2], enumerable: true }; } };
same(Object.create(null, fresh), { a: [1], b: [2] });

const sealed = Object.seal({ x: 1 });
same([Object.isSealed(sealed), Object.isFrozen(sealed), Reflect.deleteProperty(sealed, "x")], [true, false, false]);
same([Object.isFrozen(Object.freeze(sealed)), Reflect.set(sealed, "x", 2)], [true, false]);

const tags = [null, [], print, new Error(), 1, Math, new Int8Array(), Object.create(JSON)];
same(tags.map(value => Object.prototype.toString.call(value).slice(8, -1)).join(), "Null,Array,Function,Error,Number,Math,Int8Array,JSON");

const base = {};
base.__defineGetter__("self", function () { return this; });
same([{ __proto__: base }.__lookupGetter__("self").call(undefined) === globalThis, Reflect.get(base, "self", [7])], [true, [7]]);
