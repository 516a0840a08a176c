// prints: false
// Gives true in node 8 to 14.
// The standard: ArraySetLength.
var log = typeof print === "function" ? print : console.log;
log(Reflect.defineProperty([0], "length", { value: 0, enumerable: true }));
