// A parameter may be an object with a `valueOf`.
// phases: typed-lowering
// declines: lower-arithmetic, lower-comparison
// flags: --disable speculate-int32,speculate-number
function f(a) { return a - 1 < a; }
for (let i = 0; i < 3000; i++) f(i);
const results = [f(1), f({ valueOf: () => Infinity })];
