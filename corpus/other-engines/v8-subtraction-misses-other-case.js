// prints: false
// Gives true in node 20 to 26.
// The standard: MaybeSimpleCaseFolding.
var log = typeof print === "function" ? print : console.log;
log(/(?<=[[a-c]--\q{b}])/iv.test("B"));
