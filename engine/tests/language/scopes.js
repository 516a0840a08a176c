check([2, 3, "undefined"], () => { let a = 1; eval("a++; var added = 3"); const seen = [a, added]; eval("delete added"); return [...seen, typeof added]; });
check(["undefined", "SyntaxError", "SyntaxError"], () => [(function () { "use strict"; eval("var own"); return typeof own; })(), fails(() => { let a; eval("var a"); }), fails(() => eval("new.target"))]);
check([1, 5], () => (function (a = eval("var x = 1"), read = () => x) { var x = 5; return [read(), x]; })());
check([4, 1, "SyntaxError"], () => {
  class Base { m() { return 1; } }
  class Derived extends Base { #p = 4; constructor() { eval("super()"); } read() { return [eval("this.#p"), eval("super.m()"), fails(() => eval("this.#q"))]; } }
  return new Derived().read();
});
check([0, 1], () => { const reads = []; for (let i = 0; i < 2; i++) reads.push(eval("() => i")); return reads.map(read => read()); });
check("function", () => { eval("{ function inBlock() {} }"); return typeof inBlock; });
check(0xd800, () => eval("'\ud800'").charCodeAt(0));

check([2, 1, true, "outer", 7], () => {
  var x = 1, hidden = "outer";
  const object = { x: 1, hidden: 0, undefined: 7, self() { return this; }, [Symbol.unscopables]: { hidden: true } };
  with (object) { x++; var seen = [self() === object, hidden, undefined]; }
  return [object.x, x, ...seen];
});
check([[2, 3], [1, 1]], () => [(function (a, b) { a = 2; arguments[1] = 3; return [arguments[0], b]; })(1, 1), (function (a, ...b) { a = 2; return [arguments[0], b[0]]; })(1, 1)]);

check(["ReferenceError", 1, "SyntaxError", "SyntaxError"], () => {
  let calls = 0;
  const f = () => calls++;
  return [fails(() => { f() = calls++; }), calls, fails(() => eval("'use strict'; f() = 1")), fails(() => eval("f() &&= 1"))];
});

const tag = (...parts) => parts, site = () => tag`a${1}\u`;
check([[["a", null], 1], ["a", "\\u"], true, false], () => [site(), site()[0].raw, site()[0] === site()[0], eval("tag``")[0] === eval("tag``")[0]]);
check(["b", false, "18446744073709551616"], () => [/a(.)/y.exec("ab")[1], /a/ === /a/, String(0xffff_ffff_ffff_ffffn + 1n)]);
check(["ReferenceError", 1], () => { "use strict"; return [fails(() => { made = globalThis.made = 1; }), made, delete globalThis.made].slice(0, 2); });
const endless = fails(() => { const text = "eval(text)"; eval(text); });
check("RangeError", () => endless);

// A long switch finds its case by halving, and still takes the first of two, and nothing but that number.
check(["first", "zero", "zero", "low", "high", "none", "none", "none", "none", "none"], () =>
  [3, 0, -0, -7, 900, 3.5, "3", NaN, 3n, { valueOf() { throw 0; } }].map((value) => {
    switch (value) {
      case 900: return "high";
      case 3: return "first";
      default: return "none";
      case 1: case 2: case 4: case 5: case 6: case 8: case 3: return "second";
      case 0: return "zero";
      case -7: return "low";
    }
  }));
