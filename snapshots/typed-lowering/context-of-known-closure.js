// A known closure's context never changes, although its slots may.
// phases: typed-lowering
// fires: fold-immutable-field
const read = ((x) => () => x)(1);
function f() { return read(); }
for (let i = 0; i < 3000; i++) f();
const results = [f()];
