// The call may change the global, so it is loaded again.
// phases: late-load-elimination
// declines: eliminate-late-load
var last = false;
function f(object) { const before = last; String(object); return before === last; }
const toggler = { toString() { last = last ? null : true; return ""; } };
for (let i = 0; i < 3000; i++) f(toggler);
const results = [f(toggler), f("")];
