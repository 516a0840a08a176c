// prints: 0
// Gives 1 in JavaScriptCore 2.50.
// The standard: CreateMappedArgumentsObject.
var log = typeof print === "function" ? print : console.log;
function f(p) {
  (function () { return p; });
  Object.defineProperty(arguments, 0, {});
  return arguments;
}
var list = f();
Reflect.defineProperty(list, "callee", {});
log(list.length);
