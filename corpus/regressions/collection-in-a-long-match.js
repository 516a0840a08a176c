// birdstrike-finding: 1
// options: --max-tier baseline --eager --stress-gc 1

// The match backtracks for long enough to poll, and so the collector runs while the matcher is in use.
print(/(a+)+b|c/.test("a".repeat(16) + "c b"));
