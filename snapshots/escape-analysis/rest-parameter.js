// The rest array of an inlined function is never made.
// phases: escape-analysis
// fires: allocate-rest, replace-allocation
const last = (first, ...rest) => rest[rest.length - 1];
function f(x) { return last(0, 1, x); }
for (let i = 0; i < 3000; i++) f(i);
const results = [f(1), f("a")];
