// birdstrike-finding: 1
// version: 0.1.0
// verdict: miscompile
// subject: birdstrike
// fault: multiply-skips-minus-zero-check
// options: --eager
// limits: --max-steps 1000000 --timeout 3s --max-memory 256M
// expected: false
// actual: true

function f(a) {
  print(Object.is(a(), 0));
}
for (let i = 0; i < 3; i++) f(() => (i - 2) * -1);
