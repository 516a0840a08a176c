// The same source, given again and again, keeps its one compilation.
// function: anonymous
// compilation: all
// phases: graph-building
const results = Array(5000).fill(0).map((_, i) => Reflect.apply(new Function("x", "return !x"), null, [i])).pop();
