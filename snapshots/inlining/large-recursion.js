// Any other function is not inlined into itself.
// phases: inlining
// declines: inline-function
function f(x) {
  return x ? f(false) : [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15].length;
}
for (let i = 0; i < 3000; i++) f(true);
const results = [f(true), f(false)];
