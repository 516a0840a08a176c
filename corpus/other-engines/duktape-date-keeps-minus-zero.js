// prints: Infinity
// Gives -Infinity in Duktape 2.7.
// The standard: TimeClip.
var log = typeof print === "function" ? print : console.log;
log(1 / new Date(-0));
