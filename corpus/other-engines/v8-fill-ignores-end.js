// prints: 1
// Gives 0 in node 8 to 22.
// The standard: %TypedArray%.prototype.fill.
var log = typeof print === "function" ? print : console.log;
log(new Float32Array([1]).fill(0, undefined, 0)[0]);
