// Neither arm dominates the other, so each has its own product.
// phases: forward-pass
// declines: use-known-value, use-known-operands, compute-in-int32, unbox-phi
// flags: --max-tier middle
function f(a, x) { if (a) return x * 1.5; return x * 1.5; }
for (let i = 0; i < 3000; i++) f(i % 2, i + 0.5);
const results = [f(1, 2), f(0, 2)];
