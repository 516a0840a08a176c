// An inlined function's untouched `arguments` is a known list.
// phases: escape-analysis
// fires: inline-apply
const second = (a, b) => b;
function forward() { "use strict"; return second.apply(null, arguments); }
function f(x) { return forward(0, x); }
for (let i = 0; i < 3000; i++) f(i);
const results = [f(1)];
