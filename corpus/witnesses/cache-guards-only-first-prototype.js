// birdstrike-finding: 1
// fault: cache-guards-only-first-prototype
// options: --max-tier interpreter --no-use-ic

const top = { x: 1 }, o = Object.create(Object.create(top));
const f = () => o.x;
f();
Object.defineProperty(top, "x", { get: () => 2 });
print(f());
