// The exit takes the unsigned value as it is, and only the deoptimizer boxes it.
// phases: machine-lowering
// fires: hand-over-unboxed
// deopts: not an int32
function f(a, box) {
  const unsigned = a >>> 0;
  box.count = 0;
  return box.step + 1 > 0 ? unsigned : 0;
}
for (let i = 0; i < 3000; i++) f(-i, { count: 1, step: i });
const results = [f(-1, { count: 1, step: 0.5 })];
