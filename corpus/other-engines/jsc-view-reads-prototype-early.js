// prints: false
// Gives true in JavaScriptCore 2.50.
// The standard: the DataView constructor.
var log = typeof print === "function" ? print : console.log;
var asked = false;
try { Reflect.construct(DataView, [], new Proxy(DataView, { get() { asked = true; } })); } catch (error) {}
log(asked);
