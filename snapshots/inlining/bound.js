// A bound function's receiver and arguments are constants of its target.
// phases: inlining
// fires: inline-bound, inline-function
function scale(factor, x) { "use strict"; return this + factor * x; }
var bound = scale.bind(1, 3);
function f(x) { return bound(x); }
for (let i = 0; i < 3000; i++) f(i);
const results = [f(1)];
