// birdstrike-finding: 1
// fault: dead-store-across-check
// options: --eager

function f(o, x) {
  o.n = 1;
  o.n = x + 2;
}
for (let i = 0; i < 3; i++) f({ n: 0 }, 1);
const o = { n: 0 };
f(o, { valueOf: () => o.n });
print(o.n);
