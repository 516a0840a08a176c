// prints: 1
// Gives undefined in node 12, 14 and 16.
// The standard: PropertyDefinitionEvaluation.
var log = typeof print === "function" ? print : console.log;
Object.defineProperty(Object.prototype, "a", { __proto__: null });
function f(o) { return { ...o, a: 1 }; }
f({ a: 0, get p() {} });
log(f().a);
