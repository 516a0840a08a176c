// Two multiplications would round twice.
// phases: typed-lowering
// declines: reduce-power
function f(x) { return x ** 3; }
for (let i = 0; i < 3000; i++) f(i + 0.5);
const results = [f(1.1), f(-0)];
