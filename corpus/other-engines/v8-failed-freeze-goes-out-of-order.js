// prints: true
// Gives false in node 8 to 26.
// The standard: SetIntegrityLevel.
var log = typeof print === "function" ? print : console.log;
var a = new Int8Array(1);
a.p = 0;
try { Object.freeze(a); } catch (error) {}
log(Reflect.set(a, "p", 1));
