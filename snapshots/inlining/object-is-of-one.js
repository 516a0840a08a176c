// `Object.is` with too few arguments stays a call.
// phases: inlining
// declines: inline-type-test
function f(x) { return Object.is(x); }
for (let i = 0; i < 3000; i++) f(i);
const results = [f(1), f(undefined)];
