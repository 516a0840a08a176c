// The sum's range fits 32 bits.
// phases: simplified-lowering
// fires: select-int32
function f(x) { return (x & 255) + 1; }
for (let i = 0; i < 3000; i++) f(i);
const results = [f(255)];
