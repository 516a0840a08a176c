// Two parameters may or may not be one object.
// phases: typed-lowering
// declines: fold-identity-test
function f(a, b) { return a === b; }
for (let i = 0; i < 3000; i++) f({}, {});
const results = [f(f, f), f({}, {})];
