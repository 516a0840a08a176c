// An int32 that becomes a double only to be checked is used as it is.
// phases: early-optimization
// fires: fold-round-trip
// flags: --disable remove-type-check,remove-overflow-check
function f(x) { return (x & 7) ^ 1; }
for (let i = 0; i < 3000; i++) f(i);
const results = [f(-1)];
