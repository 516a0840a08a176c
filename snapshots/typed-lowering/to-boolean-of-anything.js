// Any value needs the whole conversion.
// phases: typed-lowering
// declines: lower-to-boolean, fold-negation
function f(x) { return !x; }
for (let i = 0; i < 3000; i++) f(i);
const results = [[0, -0, NaN, "", "a", null, {}].map(f)];
