// prints: SyntaxError
// Gives parsed in JavaScriptCore 2.50, bun 1.5 and Duktape 2.7.
// The standard: AssignmentTargetType.
var log = typeof print === "function" ? print : console.log;
try { Function("'use strict'; for (eval in {});"); log("parsed"); } catch (error) { log(error.name); }
