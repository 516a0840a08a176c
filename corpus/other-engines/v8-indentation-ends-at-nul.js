// prints: 6
// Gives 5 in node 8 to 26.
// The standard: JSON.stringify.
var log = typeof print === "function" ? print : console.log;
log(JSON.stringify([0], null, "\0").length);
