// prints: -Infinity
// Gives Infinity in node 10 under --allow-natives-syntax.
// The standard: Number::subtract.
var log = typeof print === "function" ? print : console.log;
function f(x) { return 1 / ((x ? 0 : -0) - 0); }
f(1);
f(1);
%OptimizeFunctionOnNextCall(f);
log(f(0));
