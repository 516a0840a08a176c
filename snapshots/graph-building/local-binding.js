// A local that is read after its declaration needs no guess.
// phases: graph-building
// declines: speculate-initialized
function f(a) { let x = a; return x; }
for (let i = 0; i < 3000; i++) f(i);
const results = [f(1)];
