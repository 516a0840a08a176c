// prints: true
// Gives false in SpiderMonkey 102.
// The standard: [[Set]] of a typed array.
var log = typeof print === "function" ? print : console.log;
log(Reflect.set(new Int8Array(), 0, 0, 0));
