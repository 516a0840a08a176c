const seen = ["start"];
function show(v) {
  const quote = typeof v === "string" ? '"' : "";
  return quote.concat(Object.is(v, -0) ? "-0" : v instanceof Object ? typeof v : v, quote);
}
function report(results) {
  print(seen.splice(0).concat(results).flatMap(show).join(" "));
}

let g0 = 4;
let g1 = -0.75;
var k0 = 2;
let o0 = { a: 7, b: 0.1 };
const kept = { last: null };
var a0 = [4, 3, 5, , 5];
var a1 = [{ valueOf: 0, toString: 0 }, 0.1, "1.5", true, "\ud83d\udc26"];
var t0 = new Int16Array([-2, 46341, 0, 1, 2, -5, 1, 4]);
var t1 = new Int32Array([0, 2147483647, -2147483647, -3]);

const xs = [-6, 1, -1, 0, 5, 1, 2, 6, 4, -9, 7, -1];
const ys = [-6, -2, 2, 0, 7, 3, -1, -1, 2, -9, -3, 3];
const zs = [NaN, -2147483647, 0.49999999999999994, NaN, 2.25, 7.75, 0.49999999999999994, 0, -0, 2.25, NaN, -0.75];
const ws = [-NaN, 3.5, 0.49999999999999994, -NaN, 2.25, 9007199254740992, 4503599627370497, 0, -Infinity, 2.5, -0.5, -2.5];
const ss = [false, "7", "", false, 0.49999999999999994, "-0", "0", null, "-0", 1e21, null, undefined];
function f0(rows) {
  for (let i = 0; i < 12; i++) {
    const x = xs[i], y = ys[i], z = zs[i], w = ws[i], s = ss[i];
    const v0 = (((x & 7) - 4) * 1e308) * ((x < 4) ? 0 : -0);
    const v1 = Object.is(v0, -0);
    const v2 = v0 !== v0;
    const v3 = Math.abs(v2 ? 1 : 1);
    const v4 = v3 < 1 || v3 > 1;
    const v5 = v3 < 0;
    const v6 = z + s;
    const v7 = (((x & 7) - 4) * 1e308) + (v2 ? Infinity : 0);
    const v8 = Object.is(v7, -0);
    const v9 = v7 !== v7;
    const v10 = Math.abs(v5 ? -0 : 0.49999999999999994, ((y & 7) - 4) / 2, z);
    const v11 = Object.is(v10, -0);
    const v12 = Number.isNaN(v10);
    const v13 = (x & 3) * -1;
    o0.a = 5;
    const v14 = v13 + (y >>> 0);
    const v15 = t1[0 + 1] ?? -1;
    o0.a = 7;
    const v16 = v15 !== t1[y & 3];
    const v17 = Math.abs((y & 3) * -1);
    const v18 = v17 + 2;
    const v19 = v11 ? NaN : 2147483647.5;
    o0.a = 7;
    const v20 = v19 <= 0;
    const v21 = s + undefined;
    const v22 = Math.abs(((x & 7) - 4) * 0.25);
    const v23 = Object.is(v22, -0);
    const v24 = Number.isNaN(v22);
    const v25 = ~s;
    rows.push(Array.of(v1, v2, v4, v5, v6, v8, v9, v11, v12, v14, v16, v18, v20, v21, v23, v24, v25));
  }
  return rows;
}
f0([]);
f0([]).forEach(report);

function f1(x, y, z, w) {
  let n = -7, d = 2.25;
  let v0 = { ["a"]: n, b: g1 };
  for (let i1 = 0; i1 < 3; i1++) {
    if (6 > i1) {
      v0.a -= -0 - 31;
    } else {
      v0.b ||= i1 * 65536;
    }
  }
  if (x < 0 || x > 99) seen.push(v0.a, v0.b);
  const v2 = v0.a;
  const v3 = v0.b;
  return ["f1", n, d, v2, v3, x, z];
}

function f2(x, y, z, w) {
  let n = 0, d = -2.5;
  const v0 = (y * z) & -1;
  const v1 = (((x <= 0) ? "" : z) / ((x < 4) ? "-0" : y)) > 2147483647 || (((x <= 0) ? "" : z) / ((x < 4) ? "-0" : y)) < -2147483648;
  const v2 = Number.isInteger(x / x);
  const v3 = Math.imul(y, z) < 0;
  const v4 = [n, n--][x & 1];
  return ["f2", d, v0, v1, v2, v3, v4];
}

try {
  report(f1(0, NaN, 0.5, t0));
  report(f1(0, NaN, 0.5, t0));
  report(f1(-1, -0.25, -0, t0));
  report(f1(-2147483648, NaN, 0.1, t0));
  report(f1(31, 2.25, NaN, t0));
  report(f1(7, 2.25, -0, t0));
  report(f1(255, 4294967296, 4294967296, t0));
  report(f1(-2.5, NaN, 0.5, t0));
  report(f1(0, NaN, false, t0));
  t0[3] = -0.5;
  report(f1(0, NaN, 0.5, t0));
  g1 = { valueOf: () => seen.push("valueOf") & 0 };
  report(f1(0, NaN, 0.5, t0));
  report(f1(25, NaN, 0.5, t0));
} catch (e) {
  report(["threw", Object(e).name ?? e]);
}

try {
  report(f1(4, 1.5, 3.5, t0));
  report(f1(3, -2.5, 2.25, t0));
  report(f1(-4, -2.5, 0.1, t0));
  report(f1(3, 0.1, -2.5, t0));
  report(f1(4, 1.5, 3.5, t0));
  report(f1(23, 2.5, NaN, t0));
  report(f1(4, 0, 3.5, t0));
  report(f1(4, 0.49999999999999994, 0.49999999999999994, t0));
  report(f1(-1, -2.25, 2.25, t0));
  report(f1(12, -1.5, 0.1, t0));
  report(f1([], 1.5, 3.5, t0));
  report(f1("\xe9", 1.5, 3.5, t0));
} catch (e) {
  report(["threw", Object(e).name ?? e]);
}

try {
  report(f2(6, 0.5, 0.5, "abc"));
  report(f2(4, 0.5, 7.75, "b"));
  report(f2(6, 0.5, 0.5, "abc"));
  report(f2(7, NaN, -1.5, "1.5"));
  report(f2(-1, -0, -0.75, "\xe9"));
  report(f2(255, -1.5, -Infinity, " 3 "));
  report(f2(2, Infinity, -Infinity, "-0"));
  report(f2(6, 0.5, -0, "abc"));
  report(f2(0, 0.49999999999999994, 7.75, "1.5"));
  report(f2(5, -1.5, -1.5, "ab"));
  report(f2(-2147483648, NaN, 0, "\xe9"));
  report(f2(-3, 0.5, 0.5, "abc"));
  report(f2(6, undefined, 0.5, "abc"));
  report(f2("0x10", 0.5, 0.5, "abc"));
  Math.imul = function () { return arguments.length + -9; };
  report(f2(6, 0.5, 0.5, "abc"));
  Math.imul = function () { return arguments.length + 6; };
  report(f2(6, 0.5, 0.5, "abc"));
} catch (e) {
  report(["threw", Object(e).name ?? e]);
}

report([g0, g1, k0]);
report(Object.entries(o0).flat());
report(a0);
report(a1);
report([].slice.call(t0));
report([].slice.call(t1));
