// prints: false
// Gives true in JavaScriptCore 2.50, boa 0.22.
// The standard: CharacterComplement.
var log = typeof print === "function" ? print : console.log;
log(/\P{Ll}/iv.test("C"));
