// Each runs often enough to be optimized with its loop and its callback inlined.
function sumOfDoubledOdds(array) {
  return array.filter(x => x % 2).map(x => x * 2).reduce((sum, x) => sum + x, 0);
}
function visit(array, at, change) {
  const seen = [];
  array.forEach((value, index) => {
    seen.push(value);
    if (index === at) change(array);
  });
  return seen;
}
for (let i = 0; i < 20; i++) {
  same(sumOfDoubledOdds([1, 2, 3]), 8);
  same(visit([1, 2, 3], -1), [1, 2, 3]);
}
same(sumOfDoubledOdds([1.5, , "3", 2 ** 31 + 1]), 9 + 2 ** 32 + 2);
same(visit([1, 2, 3], 0, array => { array.length = 2; }), [1, 2]);
same(visit([1, 2, 3], 0, array => { array.push(4); array[2] = "x"; }), [1, 2, "x"]);
same(visit([1, 2, undefined], 0, array => { delete array[1]; }), [1, undefined]);
same(visit([1, 2], 0, array => Object.defineProperty(array, 1, { get: () => 5 })), [1, 5]);

same([1, , 3, ,].map(x => -x), [-1, , -3, ,]);
same([, 2, 3].reduce((sum, x) => sum + x), 5);
same([1].reduce((sum, x) => [sum, x], undefined), [undefined, 1]);
throws(TypeError, () => [].reduce(() => 0));
same([1].map(function () { return this.x; }, { x: 2 }), [2]);
same([Array.prototype.map.length, /native code/.test(Array.prototype.map)], [1, true]);
const subclassed = Object.assign([1], { constructor: { [Symbol.species]: Object } });
same(subclassed.filter(() => true), { 0: 1 });

// A long array loses its first elements in place, and then grows again.
for (const first of [0, 0.5]) {
  const queue = Array.from({ length: 800 }, (_, index) => first + index);
  for (let i = 0; i < 50; i++) queue.push(queue.shift());
  same([queue.splice(0, 798).length, queue.shift(), queue.shift(), queue], [798, first + 48, first + 49, []]);
  queue.push({});
  same(queue, [{}]);
}

// A setter that appears on the prototype in the middle of `map` does not see the result's elements.
same(Array(20).fill(0).map(x => {
  Object.defineProperty(Array.prototype, 1, { set() { throw new Error("called"); }, configurable: true });
  return x;
}).hasOwnProperty(1) && delete Array.prototype[1], true);

// A callback that has had many elements gets a loop of its own. With a `this`, it never does.
const changes = [
  () => {},
  array => { array.length = 12; },
  array => { array.push(1); array[15] = "x"; array[3] = 0.5; },
  array => { delete array[15]; delete array[3]; },
  array => Object.defineProperty(array, 15, { get() { delete this[15]; }, configurable: true }),
  array => Object.setPrototypeOf(array, new Proxy([], { has: (_, key) => trace.push(key) })),
];
let trace;
function outcome(method, change, ...rest) {
  const array = Array.from({ length: 20 }, (_, index) => index === 7 ? undefined : index);
  delete array[1], delete array[18];
  trace = [];
  const callback = (...parts) => {
    if (trace.push(parts.slice(0, -1)) === 9) change(array);
    return method === "every" ? trace.length < 17 : trace.length > 16 && parts[0];
  };
  return [array[method](callback, ...rest), trace];
}
for (const method of "forEach map filter some every find findIndex findLast findLastIndex reduce reduceRight".split(" ")) {
  const rest = method.startsWith("reduce") ? [0] : [];
  for (const change of changes) same(outcome(method, change, ...rest), outcome(method, change, ...rest, null));
}
throws(TypeError, () => Array(20).reduce(() => 0));
same(Array(20).fill(1, 5).reduceRight((sum, x) => sum + x), 15);
