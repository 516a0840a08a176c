// prints: 2
// Gives 1 in QuickJS 2025-09-13.
// The standard: FunctionDeclarationInstantiation.
var log = typeof print === "function" ? print : console.log;
log(Function("a", "a", "return eval('a')")(1, 2));
