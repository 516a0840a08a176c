// A product of few bits needs no check for overflow or -0, if only its low bits are used.
// phases: simplified-lowering
// fires: bypass-overflow-check
function f(x, y) { return (x >> 14) * (y & 0x3fff) + 1 & 0xffff; }
for (let i = 0; i < 3000; i++) f(i << 14, i + 1);
const results = [f(-1, 0), f(-2147483648, 16383)];
