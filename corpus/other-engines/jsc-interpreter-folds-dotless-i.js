// prints: false
// Gives true in JavaScriptCore 2.50 under --useJIT=false, and in boa 0.22.
// The standard: Canonicalize, which never turns another character into ASCII.
var log = typeof print === "function" ? print : console.log;
log(/\u0131/i.test("I"));
