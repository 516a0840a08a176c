// birdstrike-finding: 1
// fault: baseline-ignores-prototype-change
// options: --max-tier baseline --eager

const parent = { x: 1 }, o = Object.create(parent);
const f = () => o.x;
for (let i = 0; i < 4; i++) f();
parent.x = 2;
print(f());
