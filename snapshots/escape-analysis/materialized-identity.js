// The deopt makes one object for both of the fields that hold it.
// phases: escape-analysis
// fires: replace-allocation
// deopts: insufficient feedback
function f(x, leave) {
  const shared = { x };
  const pair = { first: shared, second: shared };
  if (leave) return [pair, pair.first === pair.second];
}
for (let i = 0; i < 3000; i++) f(i, false);
const results = [f(0.5, true)];
