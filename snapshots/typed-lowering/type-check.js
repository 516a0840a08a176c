// The result of `&` is an int32, so `^` need not check it. The parameter's check stays.
// phases: typed-lowering
// fires: remove-type-check
function f(x) { return (x & 7) ^ 1; }
for (let i = 0; i < 3000; i++) f(i);
const results = [f(9)];
