// prints: done
// Gives nothing in SpiderMonkey 102 under --ion-offthread-compile=off --baseline-eager
// --ion-warmup-threshold=3 --ion-sink=on.
var log = typeof print === "function" ? print : console.log;
function f(x) {
  for (let j = 0; j < 4; j++) {
    0[""];
    for (let a = 0; a < 4; a++) {
      const b = { a: 0 };
      if (j & 2) for (var c = 0, d = 2; c < 2; c++) {
        b.a = x - 1;
        if (--d) c = 0;
      }
    }
  }
  { { 0 .o = 0; } }
}
for (var i = 0; i < 2; i++) f([0][i]);
log("done");
