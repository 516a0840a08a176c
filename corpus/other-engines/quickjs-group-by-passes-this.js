// prints: undefined
// Gives object in QuickJS 2025-09-13.
// The standard: GroupBy.
var log = typeof print === "function" ? print : console.log;
var passed;
Object.groupBy([0], function () { "use strict"; passed = this; });
log(typeof passed);
