// A parameter may have any type.
// phases: typed-lowering
// declines: lower-typeof
function f(x) { return typeof x; }
for (let i = 0; i < 3000; i++) f(i);
const results = [[1, "a", null, f].map(f)];
