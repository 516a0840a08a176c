// prints: 9007199254740991
// Gives 9007199254740992 in Duktape 2.7.
// The standard: Math.round.
var log = typeof print === "function" ? print : console.log;
log(Math.round(9007199254740991));
