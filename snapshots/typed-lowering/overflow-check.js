// A byte plus one fits an int32.
// phases: typed-lowering
// fires: remove-overflow-check
function f(x) { return (x & 255) + 1; }
for (let i = 0; i < 3000; i++) f(i);
const results = [f(255), f(-1)];
