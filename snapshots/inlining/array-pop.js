// `pop` works on the elements directly.
// phases: inlining
// fires: inline-array-builtin
function f(array) { return array.pop(); }
for (let i = 0; i < 3000; i++) f([i]);
const results = [f([1, 2]), f([])];
