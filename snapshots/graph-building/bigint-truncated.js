// The product has 128 bits, but only its low word is computed.
// phases: typed-lowering
// fires: truncate-bigint, inline-conversion
// deopts: not a BigInt
function f(x, y) { return BigInt.asUintN(64, x * y); }
for (let i = 0; i < 3000; i++) f(0xcbf29ce484222325n, 0x100000001b3n);
const results = [f(-1n, 3n), f(1n << 100n, 5n), f(Object(2n), 5n)].join();
