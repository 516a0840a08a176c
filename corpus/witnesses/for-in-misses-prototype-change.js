// birdstrike-finding: 1
// fault: for-in-misses-prototype-change
// options: --max-tier interpreter --no-use-ic

const parent = {}, o = Object.create(parent);
for (const key in o);
parent.x = 1;
for (const key in o) print(key);
