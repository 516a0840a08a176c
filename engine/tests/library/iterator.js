// An iterator over 1, 2, ... count, which logs its closing.
function counter(log, count = Infinity) {
  let n = 0;
  return Object.assign(Object.create(Iterator.prototype), {
    next: () => ({ done: n++ >= count, value: n }),
    return: () => (log.push(`closed at ${n}`), {}),
  });
}

same(Array.from([7, , 9].entries()), [[0, 7], [1, undefined], [2, 9]]);
same(Array.from("a\u{1F600}\ud800"), ["a", "\u{1F600}", "\ud800"]);

// An array iterator sees growth, but only until it has ended.
const growing = [1], values = growing.values();
growing.push(2);
same(values.toArray(), [1, 2]);
growing.push(3);
same(values.next(), { value: undefined, done: true });

let log = [];
const odd = counter(log).filter(n => n % 2).map((n, index) => n * 10 + index);
same([odd.drop(1).take(2).toArray(), log], [[31, 52], ["closed at 5"]]);
same(counter([], 2).flatMap(n => [n, -n]).toArray(), [1, -1, 2, -2]);
same(counter([], 5).chunks(2).toArray(), [[1, 2], [3, 4], [5]]);
same(counter([], 4).windows(3).toArray(), [[1, 2, 3], [2, 3, 4]]);
same(counter([], 4).reduce((sum, n) => sum + n), 10);
same(Iterator.concat([1], [], [2]).toArray(), [1, 2]);
same(Iterator.zip([[1], [2, 3]], { mode: "longest", padding: [0] }).toArray(), [[1, 2], [0, 3]]);
throws(TypeError, () => Iterator.zipKeyed({ a: [1], b: [] }, { mode: "strict" }).next());

// A bad argument and a throwing callback close the iterator, and a failing `next` does not.
log = [];
throws(RangeError, () => counter(log).take(-1));
throws(URIError, () => counter(log).forEach(() => { throw new URIError(); }));
throws(TypeError, () => Object.assign(counter(log), { next: () => 1 }).toArray());
same(log, ["closed at 0", "closed at 1"]);
const reentrant = counter([]).map(() => reentrant.next());
throws(TypeError, () => reentrant.next());

// The fast paths notice each change to array iteration, and its undoing.
const prototype = Object.getPrototypeOf([].values()), next = prototype.next;
same(Array.from([1, 2]), [1, 2]);
prototype.next = () => ({ done: true });
same(Array.from([1, 2]), []);
prototype.next = next;
same(Array.from([1, 2]), [1, 2]);
Object.prototype[Symbol.isConcatSpreadable] = false;
same([1].concat([2]), [[1], [2]]);
delete Object.prototype[Symbol.isConcatSpreadable];

log = [];
const stack = new DisposableStack();
stack.defer(() => { throw 1; });
stack.use(counter(log));
stack.adopt(2, value => { throw value; });
try { stack.move().dispose(); } catch (error) { log.push(error.error, error.suppressed); }
same([log, stack.disposed], [["closed at 0", 1, 2], true]);
