// Each deopt brings code for wider feedback, so no guess fails twice.
// compilation: all
// phases: graph-building
// fires: speculate-int32, speculate-number
// deopts: not an int32, not a number
function f(a, b) { return a + b; }
const results = [1, 0.5, "a"].map((x) => Array(20000).fill(x).map(f).pop());
