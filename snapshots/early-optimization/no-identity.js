// Neither operation is idle, and constants of different operators do not combine.
// phases: early-optimization
// declines: fold-machine-identity, fold-round-trip, reassociate-constants
function f(x) { return (x | 1) & 6; }
for (let i = 0; i < 3000; i++) f(i);
const results = [f(-1)];
