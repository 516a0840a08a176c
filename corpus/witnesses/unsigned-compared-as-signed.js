// birdstrike-finding: 1
// fault: unsigned-compared-as-signed
// options: --eager

function f(a, b) {
  return a >>> 0 < b >>> 0;
}
for (let i = 0; i < 3; i++) print(f(1, -1));
