// birdstrike-finding: 1
// verdict: nonconformance
// subject: birdstrike
// expected: x

// A string inherits elements, although no shape names its prototype.
String.prototype[5] = "x";
print("abc"[5]);
