// birdstrike-finding: 1
// verdict: nonconformance
// subject: birdstrike
// expected: -Infinity -0.015 -4294967295 12 1.3 1.00 3

// `parseFloat` and `parseInt` look no further than they must, and `toFixed` still rounds ties up.
const floats = ["-Infinity-1", "-1.5e-2-3-4-5-6-7-8-9"].map(parseFloat);
const integers = ["-0xffffffffz", "12+1+1+1+1+1+1+1+1+1+1"].map((text) => parseInt(text));
print(...floats, ...integers, (1.25).toFixed(1), (1.005).toFixed(2), (2.5).toFixed(0));
