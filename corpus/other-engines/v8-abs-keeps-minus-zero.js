// prints: Infinity
// Gives -Infinity in node 8 and 10 under --allow-natives-syntax.
// The standard: Math.abs.
var log = typeof print === "function" ? print : console.log;
function f(x) { return 1 / Math.abs(x ? -0 : 0 / 0); }
f(1);
f(1);
%OptimizeFunctionOnNextCall(f);
log(f(1));
