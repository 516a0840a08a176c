// The size of the outermost function's arguments object is not known.
// phases: graph-building
// declines: allocate-inline
function f() { "use strict"; return arguments; }
for (let i = 0; i < 3000; i++) f(i);
const results = [f().length, f(1, 2)[1]];
