// prints: 1
// Gives 2 in node 8 to 26, Duktape 2.7.
// The standard: GetValue.
var log = typeof print === "function" ? print : console.log;
var count = 0;
({})[{ toString: function () { count++; return "a"; } }]++;
log(count);
