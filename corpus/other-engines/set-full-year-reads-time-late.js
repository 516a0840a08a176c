// prints: 1
// Gives 0 in node 8 to 26.
// The standard: Date.prototype.setUTCFullYear.
var log = typeof print === "function" ? print : console.log;
var date = new Date(1);
log(date.setUTCFullYear({ valueOf: function () { date.setTime(NaN); return 1970; } }));
