// Nothing can see the first value, so neither its store nor its computation is needed.
// phases: dead-code
// fires: remove-dead-store, remove-dead-instruction
var last = 0;
function f(x) { last = x | 1; last = x; }
for (let i = 0; i < 3000; i++) f(i);
const results = [f(2), last];
