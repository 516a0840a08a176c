// prints: c
// Gives undefined in node 12 to 26 under --allow-natives-syntax.
// The standard: ClassFieldDefinitionEvaluation.
var log = typeof print === "function" ? print : console.log;
class A { ["c"] = function () {}; }
function f() { return new A().c.name; }
%PrepareFunctionForOptimization(f);
for (var i = 0; i < 20; i++) f();
%OptimizeFunctionOnNextCall(f);
log(f());
