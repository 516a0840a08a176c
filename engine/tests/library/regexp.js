const date = /(?<year>\d{4})-(?<month>\d\d)(-\d\d)?/d.exec("in 2020-05");
same([date, date.index, date.groups], [["2020-05", "2020", "05", undefined], 3, { year: "2020", month: "05" }]);
same(date.indices.groups.month, [8, 10]);
same([RegExp.$2, RegExp.leftContext], ["05", "in "]);

same("a1b22".replace(/(?<n>\d)+/g, "[$&|$<n>|$01|$2|$`]"), "a[1|1|1|$2|a]b[22|2|2|$2|a1b]");
same("abc".replace(/(x)?b/, (...parts) => JSON.stringify(parts)), 'a["b",null,1,"abc"]c');
same("\u{1F600}".replace(/(?:)/gu, "-"), "-\u{1F600}-");
same("a, b;c".split(/(;)|, */), ["a", undefined, "b", ";", "c"]);
same("abc".split(/(?:)/, 2), ["a", "b"]);
same("aXbx".matchAll(/x/gi).map(match => match.index).toArray(), [1, 3]);
throws(TypeError, () => "a".replaceAll(/a/, ""));
throws(TypeError, () => "a".startsWith(/a/));

// Sticky and anchored patterns match in one place only, with their own groups.
const sticky = /(b)|c/y;
same([sticky.exec("ab"), (sticky.lastIndex = 1), sticky.exec("ab"), sticky.lastIndex], [null, 1, ["b", "b"], 2]);
same([/^a|b/.test("cb"), /^(?:a|b)/.test("cb"), /^[|]b/.test("cb"), /^b/m.test("a\nb")], [true, false, false, true]);
same(/^\1/.test("\x01"), true);

// What the comparison of random patterns leaves out: case, references, modifiers and set notation.
same([/\u017f/i.test("s"), /\u017f/iu.test("S"), /\W/iu.test("\u212a"), /\u0131/iu.test("I")], [false, true, false, false]);
same([/\P{Lu}/iu.test("A"), /\P{Lu}/iv.test("A"), /(?i:a)b/.test("Ab"), /(?i:a)b/.test("AB")], [true, false, true, false]);
same([/(a)\1/i.exec("aA"), /(?<=\1(a))b/.exec("aab"), /(?:(a)|b)*\1$/.exec("ab")], [["aA", "a"], ["b", "a"], ["ab", undefined]]);
same(/(?:(?<n>a)|(?<n>b))\k<n>/.exec("abb").groups, { n: "b" });
same("abc-\u{1F1EB}\u{1F1F7}".match(/[[\w\q{ab}\p{RGI_Emoji}]--c]/gv), ["ab", "\u{1F1EB}\u{1F1F7}"]);
same([/\ud83d/u.test("\u{1F600}"), /\ud83d/.test("\u{1F600}"), /\8{,\c/.test("8{,\\c")], [false, true, true]);

same([new RegExp("/\n[/]").source, String(new RegExp("", "yg"))], ["\\/\\n[/]", "/(?:)/gy"]);
same(RegExp.escape("a.b-c"), "\\x61\\.b\\x2dc");
for (const source of ["(", "a{2,1}", "[b-a]", "(?<n>a)(?<n>b)", "(?<n>a)\\k<m>", "(?i-i:a)"]) {
  throws(SyntaxError, () => new RegExp(source));
}
same(new RegExp("a|".repeat(2e4) + "b").test("b"), true);

// A replaced `exec` is used from then on.
const exec = RegExp.prototype.exec;
RegExp.prototype.exec = () => null;
same([/a/.test("a"), "a".replace(/a/, "b"), "a,b".split(/,/)], [false, "a", ["a,b"]]);
RegExp.prototype.exec = exec;

same(["\u1e9b\u0323".normalize("NFKC"), "\xe9\ud800".normalize("NFD")], ["\u1e69", "e\u0301\ud800"]);
same("\u212b".localeCompare("A\u030a"), 0);
