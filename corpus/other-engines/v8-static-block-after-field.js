// prints: SyntaxError
// Gives parsed in node 26.
// The standard: ClassStaticBlockStatementList.
var log = typeof print === "function" ? print : console.log;
try {
  Function("class A { field; static { return; } }");
  log("parsed");
} catch (error) {
  log(error.name);
}
