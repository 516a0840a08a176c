// prints: false
// Gives true in node 10 under --allow-natives-syntax.
// The standard: Number::remainder.
var log = typeof print === "function" ? print : console.log;
function f() { return Object.is(-5e-324 % 1, -0); }
f();
f();
%OptimizeFunctionOnNextCall(f);
log(f());
