// prints: 0
// Gives an InternalError in QuickJS 2025-09-13.
// The standard: ForIn/OfHeadEvaluation.
var log = typeof print === "function" ? print : console.log;
function* g() { for (const a of yield 0) {} }
log(g().next().value);
