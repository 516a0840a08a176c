// An int32 is never -0, so adding 0 changes nothing.
// phases: typed-lowering
// fires: remove-identity
function f(x) { return x + 0; }
for (let i = 0; i < 3000; i++) f(i);
const results = [f(1), f(-0)];
