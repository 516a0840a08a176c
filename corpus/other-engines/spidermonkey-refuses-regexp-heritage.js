// prints: parsed
// Gives a SyntaxError in SpiderMonkey 102.
// The standard: ClassHeritage.
var log = typeof print === "function" ? print : console.log;
function f() { return class extends /a/ {}; }
log("parsed");
