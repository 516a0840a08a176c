// A product becomes a shift, and an unsigned remainder a mask.
// phases: early-optimization
// fires: reduce-strength
function f(x) { return ((x & 255) * 8) ^ ((x & 63) % 4); }
for (let i = 0; i < 3000; i++) f(i);
const results = [f(-1), f(6)];
