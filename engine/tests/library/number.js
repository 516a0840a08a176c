// An exact tie rounds up; what only looks like one does not.
same([0.5.toFixed(0), 2.5.toFixed(0), 1.005.toFixed(2), 99.5.toFixed(0), 0.004.toFixed(1), (-1e-9).toFixed(1)], ["1", "3", "1.00", "100", "0.0", "-0.0"]);
same([1.25.toPrecision(2), 99.9.toPrecision(2), 0.000001.toPrecision(2), 1e-7.toPrecision(1), 0..toPrecision(3)], ["1.3", "1.0e+2", "0.0000010", "1e-7", "0.00"]);
same([1234.5.toExponential(), 25..toExponential(0), 1e21.toFixed(2)], ["1.2345e+3", "3e+1", "1e+21"]);
same([255.5.toString(16), (-35).toString(36), (2 ** 70).toString(32), 0.1.toString(16)], ["ff.8", "-z", "100000000000000", "0.1999999999999a"]);
same(Number.MIN_VALUE.toString(2).length, 1076);
throws(RangeError, () => 1..toString(37));
throws(RangeError, () => 1..toFixed(101));

same([parseInt(" -0x1Fg"), parseInt("-0"), parseInt("12", 2), parseInt("1", 37), parseInt("")], [-31, -0, 1, NaN, NaN]);
same([parseFloat("1.5e+x"), parseFloat("-.5e1."), parseFloat("Infinity!"), parseFloat("inf"), parseFloat(".")], [1.5, -5, Infinity, NaN, NaN]);
same([Number.isInteger(Infinity), Number.isSafeInteger(2 ** 53), Number.isNaN("x"), isNaN("x")], [false, false, false, true]);

same([Math.max(), Math.min(0, -0), Math.max(1, NaN), Math.imul(2 ** 31 - 1, 2), Math.round(-0.5)], [-Infinity, -0, NaN, -2, -0]);
same([Math.hypot(3, 4), Math.hypot(NaN, Infinity), Math.f16round(2049), Math.f16round(65520)], [5, Infinity, 2048, Infinity]);
same([[1e308, 1e308, 0.1, -1e308, -1e308], [], [1, -1], [-5e-324, -5e-324], [2 ** 53, 1, 1e-300]].map(Math.sumPrecise), [0.1, -0, 0, -1e-323, 2 ** 53 + 2]);

// The standard lets these be approximate, but programs rely on them.
same([Math.exp(1), Math.log(Math.E), Math.hypot(2, 3, 6), Math.hypot(12, 3, 4), Math.hypot(0, -0, 0)], [Math.E, 1, 7, 13, 0]);
same([2 ** 1000, 2 ** -1070].map(unit => Math.hypot(unit, 2 * unit, -2 * unit) / unit), [3, 3]);
for (let n = 0; n <= 38; n++) same([10 ** n, Math.pow(-10, n), Math.log10(10 ** n)], [+`1e${n}`, +`${n % 2 ? "-" : ""}1e${n}`, n]);
for (let n = -1074; n <= 1023; n += 9) same(Math.log2(2 ** n), n);
for (let n = -60; n <= 60; n++) same([Math.cbrt(n * n * n), n ** 11], [n, Number(BigInt(n) ** 11n)]);
