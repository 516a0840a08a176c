// A global that has never changed is a constant. To change it during a call deoptimizes the caller.
// phases: graph-building
// fires: embed-constant-global
// declines: access-global-cell
// deopts: lazy
var limit = 10;
function f(list) { list.forEach(raise); return limit; }
function raise() { limit = 20; }
for (let i = 0; i < 3000; i++) f([]);
const results = [f([]), f([0])];
