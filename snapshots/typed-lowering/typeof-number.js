// The type decides `typeof`.
// phases: typed-lowering
// fires: lower-typeof
function f(x) { return typeof (x | 1); }
for (let i = 0; i < 3000; i++) f(i);
const results = [f(1)];
