// birdstrike-finding: 1
// fault: typed-store-is-forwarded
// options: --eager

function f(floats, x) {
  floats[0] = x;
  return floats[0] === x;
}
for (let i = 0; i < 3; i++) print(f(new Float32Array(1), 0.1));
