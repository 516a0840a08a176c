// birdstrike-finding: 1
// fault: array-iterator-is-unwatched
// options: --eager

function f(array) {
  const [first] = array;
  return first;
}
for (let i = 0; i < 3; i++) f([1]);
Array.prototype[Symbol.iterator] = Array.prototype.keys;
print(f([1]));
