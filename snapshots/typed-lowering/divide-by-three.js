// A third is not exact.
// phases: typed-lowering
// declines: divide-by-power-of-two
function f(x) { return x / 3; }
for (let i = 0; i < 3000; i++) f(i + 0.5);
const results = [f(5), f(-0)];
