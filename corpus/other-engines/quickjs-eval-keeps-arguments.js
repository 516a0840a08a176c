// prints: function
// Gives object in QuickJS 2025-09-13.
// The standard: EvalDeclarationInstantiation.
var log = typeof print === "function" ? print : console.log;
(function () { eval("function arguments() {}"); log(typeof arguments); })();
