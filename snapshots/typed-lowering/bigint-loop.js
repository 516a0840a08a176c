// The loop carries a word, and the one BigInt is made after it.
// phases: typed-lowering
// fires: unbox-bigint-phi
function f(n) {
  let hash = 7n;
  for (let i = 0; i < n; i++) hash = BigInt.asUintN(64, hash * 0x100000001b3n);
  return hash;
}
for (let i = 0; i < 3000; i++) f(2);
const results = [f(0), f(9)].join();
