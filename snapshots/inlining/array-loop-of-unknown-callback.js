// Only the method knows which loop an unknown callback has.
// phases: inlining
// declines: call-array-loop
function f(array, callback) { return array.some(callback); }
for (let i = 0; i < 3000; i++) f([1, 2, 3], x => x > 2);
const results = [f([1], x => x > 0), f([], isNaN)];
