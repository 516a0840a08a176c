// prints: settled
// Gives nothing in QuickJS 2025-09-13.
// The standard: AsyncGeneratorDrainQueue.
var log = typeof print === "function" ? print : console.log;
var generator = (async function* () { return 0; })();
generator.next();
generator.next();
generator.next().then(() => log("settled"));
