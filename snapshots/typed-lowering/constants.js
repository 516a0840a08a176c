// The types of the product and of the comparison have one value each, so one arm goes.
// phases: typed-lowering
// fires: fold-constant
function f(x) { const six = 6; return (x & 7) < 8 ? six * 7 : 0; }
for (let i = 0; i < 3000; i++) f(i);
const results = [f(-1)];
