// prints: <font color="undefined">a</font>
// Gives a TypeError in QuickJS 2025-09-13.
// The standard: CreateHTML, in Annex B.
var log = typeof print === "function" ? print : console.log;
log("a".fontcolor());
