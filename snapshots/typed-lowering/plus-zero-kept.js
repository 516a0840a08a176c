// `-0 + 0` is 0.
// phases: typed-lowering
// declines: remove-identity
function f(x) { return x + 0; }
for (let i = 0; i < 3000; i++) f(i + 0.5);
const results = [f(-0), f(1.5)];
