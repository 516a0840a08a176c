// The receiver may be no string.
// phases: typed-lowering
// declines: lower-string-length
// flags: --disable speculate-shape
function f(x) { return x.length; }
for (let i = 0; i < 3000; i++) f("a");
const results = [f("ab"), f([1])];
