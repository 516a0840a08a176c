// birdstrike-finding: 1
// verdict: nonconformance
// subject: birdstrike
// expected: 8388608,0,-8388608,Infinity

// A BigInt just above the middle between two doubles rounds up, however far down the excess is.
const middle = 2n ** 128n + 2n ** 75n;
const excess = (x) => (Number(x) - Math.sign(Number(x)) * 2 ** 128) / 2 ** 53;
print([excess(middle + 2n), excess(middle), excess(-middle - 2n), Number(2n ** 1024n - 1n)].join());
