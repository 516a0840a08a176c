// prints: false
// Gives true in node 14 to 26.
// The standard: ArrayDefineOwnProperty.
var log = typeof print === "function" ? print : console.log;
var a = Object.seal([0, 0]);
Object.defineProperty(a, 1, { writable: false });
log(Reflect.deleteProperty(a, 0));
