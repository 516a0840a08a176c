// prints: TypeError
// Gives nothing in node 22, 24 and 26.
// The standard: Array.fromAsync.
var log = typeof print === "function" ? print : console.log;
Array.fromAsync(new Proxy((function* () {})(), {})).then(null, (e) => log(e.name));
