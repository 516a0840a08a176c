// The receiver has needed boxing, and its type is unknown.
// phases: typed-lowering
// declines: speculate-object-this, lower-this
function f() { return this; }
for (let i = 0; i < 3000; i++) f.call(i);
const results = [typeof f.call(1), f() === globalThis];
