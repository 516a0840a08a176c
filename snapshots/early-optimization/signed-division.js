// A shift would round a negative quotient the other way.
// phases: early-optimization
// declines: reduce-strength
function f(x) { return (x / 4) | 0; }
for (let i = 0; i < 3000; i++) f(i);
const results = [f(-5), f(5)];
