// A quarter is exact.
// phases: typed-lowering
// fires: divide-by-power-of-two
function f(x) { return x / 4; }
for (let i = 0; i < 3000; i++) f(i + 0.5);
const results = [f(1), f(-0), f(5e-324)];
