// A global that changes is read and written in its cell.
// phases: graph-building
// fires: access-global-cell
// declines: embed-constant-global
var last = 0;
function f(x) { const before = last; last = x; return before; }
for (let i = 0; i < 3000; i++) f(i);
const results = [f("a"), f(1)];
