// The runtime, which is called between the allocations, may take the room.
// phases: allocation-folding
// declines: fold-allocation
function f(x) { const outer = { inner: null }; outer.inner = { text: typeof x }; return outer; }
for (let i = 0; i < 3000; i++) f(i);
const results = [f(1)];
