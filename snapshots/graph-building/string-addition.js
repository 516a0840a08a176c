// Two strings are joined without a generic call.
// phases: graph-building
// fires: speculate-string
// declines: speculate-number
// deopts: not a string
function f(a, b) { return a + b; }
for (let i = 0; i < 3000; i++) f("a", "b");
const results = [f("", "c"), f("a", 1)];
