// prints: TypeError
// Gives set in node 8 to 26.
// The standard: CreateUnmappedArgumentsObject.
var log = typeof print === "function" ? print : console.log;
try {
  Reflect.set((function () { "use strict"; return arguments; })(), "callee", 0);
  log("set");
} catch (error) {
  log(error.name);
}
