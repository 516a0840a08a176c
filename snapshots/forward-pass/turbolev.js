// The optimizing tier takes the forward pass, and then folds the allocations.
// phases: forward-pass, allocation-folding
// fires: fold-allocation
// flags: --turbolev
function f(x) { return { inner: { x } }; }
for (let i = 0; i < 3000; i++) f(i);
const results = [f(1).inner.x];
