// prints: made
// Gives TypeError in SpiderMonkey 102.
// The standard: InstallErrorCause.
var log = typeof print === "function" ? print : console.log;
try {
  new SyntaxError("", Symbol());
  log("made");
} catch (error) {
  log(error.name);
}
