// Either operand may be an oddball.
// phases: typed-lowering
// declines: remove-conversion
function f(a, b) { return a * b; }
for (let i = 0; i < 3000; i++) f(null, true);
const results = [f(undefined, 1), f(true, 2)];
