// A builtin constructor has no bytecode to inline.
// phases: inlining
// declines: inline-constructor, allocate-inline
function f(x) { return new Number(x); }
for (let i = 0; i < 3000; i++) f(i);
const results = [f(2).valueOf()];
