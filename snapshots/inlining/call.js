// `call` becomes a call of its receiver.
// phases: inlining
// fires: inline-call
function first(x) { "use strict"; return x; }
function f(x) { return first.call(null, x); }
for (let i = 0; i < 3000; i++) f(i);
const results = [f(1)];
