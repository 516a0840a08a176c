// prints: false
// Gives true in node 10 under --allow-natives-syntax.
// The standard: Number::multiply.
var log = typeof print === "function" ? print : console.log;
function f() { var a = -1; return Object.is(a * 5e-324, -0); }
f();
f();
%OptimizeFunctionOnNextCall(f);
log(f());
