// birdstrike-finding: 1
// fault: baseline-unsigned-shift-is-signed
// options: --max-tier baseline --eager

function f(a) {
  return a >>> 0;
}
for (let i = 0; i < 3; i++) f(1);
print(f(-1));
