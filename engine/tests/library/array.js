// Dense arrays take fast paths, and must end up as an array-like object does.
const calls = [
  ["push", 0.5, "x"], ["pop"], ["shift"], ["unshift", {}, 2], ["splice", 1, 1], ["splice", 1, 0, 7, 8.5],
  ["splice", -1], ["reverse"], ["fill", null, 1, -1], ["copyWithin", 1, 0], ["sort"], ["slice", 1],
];
for (const items of [[], [3, 1, 2], [1.5, -0, NaN], [1, , 3], [, 0.5, ,], ["b", undefined, "a"]]) {
  for (const call of calls) {
    const dense = items.slice();
    const like = Object.assign({ length: items.length }, items);
    const results = [dense, like].map(list => {
      const result = Array.prototype[call[0]].apply(list, call.slice(1));
      return result === list ? "itself" : result;
    });
    same(results[0], results[1]);
    same(dense, Array.prototype.slice.call(like));
  }
}

same([1, , 3].concat([0.5], 4, [[5]]), [1, , 3, 0.5, 4, [5]]);
same([1, , 3, ,].map(x => x * 2), [2, , 6, ,]);
same([[1, [2, [3]]], , 4].flat(), [1, [2, [3]], 4]);
same([1, 2].flatMap(x => [x, [x]]), [1, [1], 2, [2]]);
same([[NaN].includes(NaN), [NaN].indexOf(NaN), [, 1].includes(undefined), [1, 2, 1].lastIndexOf(1, -2)], [true, -1, true, 0]);
same([1, 2, 3].reduceRight((text, x) => text + x, ""), "321");
same([1, , 3].toSpliced(0, 1, "a", "b"), ["a", "b", undefined, 3]);
same([1, 2].with(-1, 9), [1, 9]);
same(Array.from("a\u{1F600}"), ["a", "\u{1F600}"]);
same(Array.from({ length: 2 }, (_, index) => ({ index })), [{ index: 0 }, { index: 1 }]);
same([null, [1, [2]], undefined].join("-"), "-1,2-");
throws(RangeError, () => new Array(1.5));
throws(TypeError, () => Object.freeze([1]).push(2));
throws(TypeError, () => [].reduce(() => 0));

// Sorting is stable, and keeps alive what a comparator removes from the array.
same([10, 9, undefined, , 1].sort(), [1, 10, 9, undefined, ,]);
const people = Array.from({ length: 9 }, (_, id) => ({ id, age: id % 3 }));
people.sort((a, b) => ((people.length = 0), a.age - b.age));
same(people.map(person => person.id), [0, 3, 6, 1, 4, 7, 2, 5, 8]);

// An argument's conversion may shrink the array under a fast path.
const shrinking = [1, 2, 3];
same(shrinking.splice({ valueOf: () => (shrinking.length = 1) }, 1), [,]);
same(shrinking, [1, ,]);

// A hole shows what the prototype has.
Object.prototype[1] = "inherited";
const shifted = [0, , 2];
shifted.shift();
delete Object.prototype[1];
same(shifted, ["inherited", 2]);

// A list that is already being joined gives the empty string, however the join comes back to it.
{
  const inner = [2], outer = [1, inner, 3];
  inner.push(outer);
  same([outer.join("-"), `${inner}`, outer.toLocaleString()], ["1-2,-3", "2,1,,3", "1,2,,3"]);
  const like = { length: 2, 0: "a", 1: { toString: () => `<${Array.prototype.join.call(like)}>` } };
  same(Array.prototype.join.call(like), "a,<>");
  const mixed = ["a", { toString: () => `<${mixed.toLocaleString()}>` }];
  same(mixed.join(), "a,<>");

  const typed = new Uint8Array(2), original = Number.prototype.toLocaleString;
  Number.prototype.toLocaleString = () => `<${typed.join()}${typed.toLocaleString()}>`;
  same(typed.toLocaleString(), "<>,<>");
  Number.prototype.toLocaleString = original;

  // None of these is a cycle: a repeated element, a separator's own join, a join after one that threw.
  const shared = [1, 2];
  same([[shared, shared].join(";"), shared.join(shared)], ["1,2;1,2", "11,22"]);
  shared.push(Symbol());
  throws(TypeError, () => shared.join());
  shared.pop();
  same(shared.join(), "1,2");
}
