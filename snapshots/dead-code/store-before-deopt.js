// After a deopt between the stores, `valueOf` sees the first value.
// phases: dead-code
// declines: remove-dead-store
// deopts: not an int32
var last = 0;
function f(x) { last = 5; last = x | 2; }
for (let i = 0; i < 3000; i++) f(i);
const results = [f({ valueOf: () => last }), last];
