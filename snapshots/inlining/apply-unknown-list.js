// A list of unknown length is left to the builtin.
// phases: inlining
// declines: inline-apply
const second = (a, b) => b;
function f(list) { return second.apply(null, list); }
for (let i = 0; i < 3000; i++) f([0, i]);
const results = [f([1, 2]), f([])];
