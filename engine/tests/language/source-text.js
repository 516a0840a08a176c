// Numbers are rounded once, in any base.
check([true, true, true, true], () => [
  0x20000000000001_000001 === Number(0x20000000000001_000001n),
  0o400000000000000001000001 === Number(0o400000000000000001000001n),
  0400000000000000001000001 === Number(0o400000000000000001000001n),
  0b100000000000000000000000000000000000000000000000000001_000000000001 === 2 ** 65 + 2 ** 13,
]);
check([90, "09E1"], () => [09E1, "09E1"]);

// Lone surrogates, U+FFFD and the last code points keep apart wherever text can hold them.
for (const text of ["\ud800\u{10ffff}", "\u{10f800}\udfff\ufffd", "\ufffdd800\udc00"]) {
  check(Array(6).fill(text), () => [
    eval(`"${text}"`), eval("`" + text + "`"), eval("String.raw`" + text + "`"), eval(`/${text}/.source`),
    Function(`a = "${text}"`, "return a")(), eval(`() => "${text}"`).toString().slice(7, -1),
  ]);
}
check("\u{10ffff}\ud800", () => eval("'\\u{10ffff}\ud800'"));
check("\ud800\ufffd", () => eval("'\\ud800\\\ufffd'"));
check([true, "SyntaxError"], () => [eval("/[\ud800-\uffff]/").test("\ue000"), fails(() => eval("() => /[\uffff-\ud800]/"))]);
check(["\\u\n\n"], () => eval("(parts => parts.raw)`\\u\r\n\r`"));

// What looks like `let` as a name is left alone in strings, templates, patterns and other names.
check([2, "let:\tA", "let:", "let:", ["let"]], () => { var let = 1; let++; return [let, "let:\t\101", `let:`, /let:/.source, Object.keys({ let })]; });
check("tagged", () => { var let = () => "tagged"; return eval("if (1) let\n`a`"); });
check([true, false], () => { for (const has = key => { const found = key in [0]; return found; }; ; ) return [has(0), has(1)]; });
check([1, "ReferenceError"], () => { const steps = (function* () { Object(yield 1) = 2; })(); return [steps.next().value, fails(() => steps.next())]; });

// A computed key is evaluated once, with its class.
check([["k0", "plain", "1"], 1], () => {
  let count = 0;
  class Keys { [`k${count++}`]; [`plain`]; }
  new Keys();
  return [[...Object.keys(new Keys()), `${count}`], count];
});

// An `eval` may assign a parameter even where it cannot see `arguments`.
check(2, () => (function (a) { { let arguments; eval("a = 2"); } return arguments[0]; })(1));
