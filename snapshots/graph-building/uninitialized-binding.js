// Once that guess has failed, the code tests for the hole and throws.
// compilation: all
// phases: graph-building
// fires: speculate-initialized
// deopts: hole
function make(early) {
  function f() { try { return x; } catch { return 0; } }
  if (early) return f;
  let x = 1;
  return f;
}
const results = [make(false), make(true)].map((f) => Array(10000).fill(0).map(f).pop());
