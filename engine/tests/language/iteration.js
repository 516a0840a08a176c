check([1, 5, [3, 4], { c: 6 }], () => { const [a, b = 5, ...rest] = [1, undefined, 3, 4], { x, ["y"]: y, ...others } = { x: 0, y: 0, c: 6 }; return [a, b, rest, others]; });
check([2, 1], () => { let a = 1, b = 2; [a, b] = [b, a]; return [a, b]; });
check([1, 2, ["z"]], () => (({ a, b: [b = a + 1] = [] }, ...[, ...rest]) => [a, b, rest])({ a: 1 }, "y", "z"));
check(["next", "next", "return"], () => { const log = []; [,,] = logging(log, [1, 2, 3]); return log; });
check(["next", "next"], () => { const log = [], [a, b, c] = logging(log, [1]); return log; });
check(["TypeError", "TypeError", "ReferenceError"], () => [fails(() => { const {} = null; }), fails(() => { const [] = {}; }), fails(() => { let [a = b, b] = []; })]);

check(["next", "next", "return", "next", "return", "next", "return", "thrown"], () => {
  const log = [];
  for (const value of logging(log, [1, 2, 3])) { if (value === 1) continue; break; }
  outer: for (const once of [0]) for (const value of logging(log, [1])) continue outer;
  log.push(fails(() => { for (const value of logging(log, [1])) throw "thrown"; }));
  return log;
});
check([1, null, 2, 3], () => { const array = [1, , 2], seen = []; for (const value of array) { seen.push(value); if (value === 1) array.push(3); } return seen; });

check("null is not iterable", () => { try { [] = null; } catch (error) { return error.message; } });

// One loop meets every kind of iterable.
const collect = iterable => { const seen = []; for (const value of iterable) seen.push(value); return seen; };
check([1, 2], () => collect([1, 2]));
check([["a", "😀"], [1.5], [7], [8]], () => [collect("a😀"), collect(new Float32Array([1.5])), collect(new Set([7])), (function () { return collect(arguments); })(8)]);

const list = (...values) => values, spread = array => list(0, ...array);
check([0, 1, 2], () => spread([1, 2]));
check([[0, 1.5], [0, null, 1], [0, "a"]], () => [spread([1.5]), spread([, 1]), spread("a")]);
check([[1, 2, 3, "a"], [1, 2], { a: 2, 0: "x" }], () => [list(...[1, 2], 3, ..."a"), new Array(...[1, 2]), { a: 1, ...null, ...{ a: 2 }, ..."x" }]);

const update = (object, key) => ({ ...object, [key]: 1, b: 2 }), wide = Object.fromEntries([..."cdefghijk"].map(key => [key, key]));
check([{ a: 1, b: 2 }, { a: 0, b: 0 }], () => { const object = { a: 0, b: 0 }; return [update(object, "a"), object]; });
check([{ ...wide, k: 1, b: 2 }, "k"], () => [update(wide, "k"), wide.k]);
check([{ 0: 1, x: 5, b: 2 }, { a: 1, b: 2 }, { 1: 7, a: 1, b: 2 }], () => [update({ get x() { return 5; } }, 0), update(Object.freeze({ a: 0 }), "a"), update({ 1: 7 }, "a")]);
check([[1, 2.5, 3, "a", 1], [null, 1], true], () => [[...[1], ...[2.5], ...[3], ...["a"], ...[1]], [...[, 1]], 0 in [...[, 1]]]);
const forward = (first, ...rest) => list(...rest), changed = (...rest) => { rest[0] = 9; return list(...rest); };
check([[2, 3], [], [9, 2]], () => [forward(1, 2, 3), forward(), changed(1, 2)]);

// The fast paths end when the iterator of arrays changes.
const first = ([value]) => value;
check([[1], 1, [0, 1]], () => [collect([1]), first([1]), spread([1])]);
Array.prototype[Symbol.iterator] = function* () { yield 9; };
check([[9], 9, [0, 9]], () => [collect([1]), first([1]), spread([1])]);
