// An inlined closure and its context are made only if its frame is rebuilt.
// phases: escape-analysis
// fires: replace-allocation
// deopts: not an int32
function f(x) { const bump = () => { x |= 1; }; bump(); return x; }
for (let i = 0; i < 3000; i++) f(i);
const results = [f(2), f(2.5)];
