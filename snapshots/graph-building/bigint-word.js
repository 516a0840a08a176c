// A sum of BigInts that have all fitted a word is a checked sum of words.
// phases: graph-building, typed-lowering
// fires: speculate-bigint, unbox-bigint
// deopts: BigInt too large
function f(x, y) { return (x + y) * 3n; }
for (let i = 0; i < 3000; i++) f(BigInt(i), -5n);
const results = [f(-7n, 2n), f(0x7fffffffffffffffn, 1n)].join();
