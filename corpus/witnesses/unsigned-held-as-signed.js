// birdstrike-finding: 1
// fault: unsigned-held-as-signed
// options: --eager

function f(a) {
  return a >>> 0;
}
for (let i = 0; i < 3; i++) print(f(-1));
