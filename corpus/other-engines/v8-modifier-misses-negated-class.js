// prints: false
// Gives true in node 24 and 26.
// The standard: CharacterSetMatcher.
var log = typeof print === "function" ? print : console.log;
log(/(?i:\x63|[^a])/.test("A"));
