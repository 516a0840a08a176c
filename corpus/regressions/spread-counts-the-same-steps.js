// birdstrike-finding: 1
// verdict: miscompile
// subject: birdstrike
// options: --eager

// Spreading a dense array counts no steps, whether or not a fast path applies.
function* least() {
  yield ((...all) => Math.min(...all))(0);
}
print(least().next().value);
Object.prototype[0] = 0;
print(least().next().value);
