// The constructor is not known.
// phases: typed-lowering
// declines: lower-instanceof
function f(x, constructor) { return x instanceof constructor; }
for (let i = 0; i < 3000; i++) f([], i % 2 ? Array : Date);
const results = [f([], Array), f([], Date)];
