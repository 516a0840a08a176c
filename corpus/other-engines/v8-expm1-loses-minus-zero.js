// prints: true
// Gives false in node 10 under --allow-natives-syntax.
// The standard: Math.expm1.
var log = typeof print === "function" ? print : console.log;
function f() { return Object.is(Math.expm1(-0), -0); }
f();
f();
%OptimizeFunctionOnNextCall(f);
log(f());
