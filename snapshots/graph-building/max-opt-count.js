// A function that has used up its count is not compiled again.
// compilation: all
// phases: graph-building
// deopts: not an int32
// flags: --max-opt-count 1
function f(a, b) { return a + b; }
const results = [1, 0.5, "a"].map((x) => Array(20000).fill(x).map(f).pop());
