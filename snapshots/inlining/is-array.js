// `Array.isArray` is a type test.
// phases: inlining
// fires: inline-type-test
function f(x) { return Array.isArray(x); }
for (let i = 0; i < 3000; i++) f(i);
const results = [f([]), f({}), f(1)];
