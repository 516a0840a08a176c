// The counter stays an int32 and the sum a double, all round the loop.
// phases: forward-pass
// fires: unbox-phi
// flags: --max-tier middle
function f(n) { let sum = 0.5; for (let i = 0; i < n; i++) sum += i; return sum; }
for (let i = 0; i < 3000; i++) f(1);
const results = [f(0), f(4)];
