// prints: false
// Gives a segmentation fault in node 20.
// The standard: CompileToCharSet.
var log = typeof print === "function" ? print : console.log;
log(/[[\P{Any}]&&\w]/v.test("a"));
