// birdstrike-finding: 1
// fault: cached-absence-is-permanent
// options: --max-tier interpreter --no-use-ic

const prototype = {}, o = Object.create(prototype);
const f = () => o.x;
f();
prototype.x = 1;
print(f());
