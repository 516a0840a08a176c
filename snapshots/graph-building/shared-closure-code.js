// Thousands of closures share one compilation, which finds the context through the callee.
// compilation: all
// phases: graph-building
const make = (x) => function f() { return x; };
const results = Array(20000).fill(0).map((_, i) => make(i)).map((f) => Reflect.apply(f, null, [])).pop();
