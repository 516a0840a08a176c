// prints: 0
// Gives 1 in node 8 to 20 and JavaScriptCore 2.50.
// The standard: ClassDefinitionEvaluation, since ES2022.
var log = typeof print === "function" ? print : console.log;
var calls = 0, values = Array.prototype[Symbol.iterator];
class A {}
class B extends A {}
Array.prototype[Symbol.iterator] = function () { calls++; return values.call(this); };
new B();
Array.prototype[Symbol.iterator] = values;
log(calls);
