// Among integers, `!(a < b)` is `b <= a`.
// phases: typed-lowering
// fires: fold-negation
function f(a, b) { return !(a < b); }
for (let i = 0; i < 3000; i++) f(i, 9);
const results = [f(1, 2), f(2, 2), f(3, 2)];
