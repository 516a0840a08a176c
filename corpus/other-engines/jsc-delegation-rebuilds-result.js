// prints: true
// Gives false in JavaScriptCore 2.50, bun 1.5.
// The standard: YieldExpression.
var log = typeof print === "function" ? print : console.log;
var result = { done: false };
function* g() { yield* { [Symbol.iterator]() { return this; }, next() { return result; } }; }
log(g().next() === result);
