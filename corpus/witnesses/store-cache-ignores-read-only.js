// birdstrike-finding: 1
// fault: store-cache-ignores-read-only
// options: --max-tier interpreter --no-use-ic

const o = Object.freeze({ x: 1 });
o.x = 2;
print(o.x);
