same(["abc".slice(-2), "abc".substring(2, 0), "abc".substr(-2, 1), "abc".at(-1), "abc".charAt(3), "abc".charCodeAt(-1)], ["bc", "ab", "b", "c", "", NaN]);
same(["aXbX".indexOf("X", 2), "aXbX".lastIndexOf("X", 2), "ab".indexOf("", 9), "ab".endsWith("a", 1), "\u0100b".includes("b")], [3, 1, 2, true, true]);
same(["a,b,".split(","), "abc".split("", 2), "".split(""), "".split(","), "a undefined".split()], [["a", "b", ""], ["a", "b"], [], [""], ["a undefined"]]);
same("abc".replace("b", "[$`|$&|$'|$$|$1]$"), "a[a|b|c|$|$1]$c");
same(["aaa".replaceAll("aa", "b"), "ab".replaceAll("", "-")], ["ba", "-a-b-"]);
same("x-".repeat(20).replaceAll("-", (_, index) => (index === 1 ? "\u0100" : "")), "x\u0100" + "x".repeat(19));
same(["5".padStart(4, "ab"), "5".padEnd(3, ""), "\uFEFF a\n".trim(), "  ".trim(), " a ".trimLeft()], ["aba5", "5", "a", "", "a "]);
same(["Straße\uD800ÿ".toUpperCase(), "ΟΔΟΣ".toLowerCase()], ["STRASSE\uD800\u0178", "οδος"]);
same([String.fromCodePoint(0x1f600).codePointAt(0), "\u{1F600}".codePointAt(1), "a\uD800".toWellFormed()], [0x1f600, 0xde00, "a\uFFFD"]);
same([String.raw({ raw: ["a", "b"] }, 1, 2), "x".link('"')], ["a1b", '<a href="&quot;">x</a>']);
throws(RangeError, () => "a".repeat(-1));
throws(TypeError, () => String.prototype.trim.call(null));

same([encodeURI("/é ?"), encodeURIComponent("/\u{1F600}"), decodeURI("%2f%C3%A9"), decodeURIComponent("%2f")], ["/%C3%A9%20?", "%2F%F0%9F%98%80", "%2fé", "/"]);
same([escape("é\u0100+"), unescape("%E9%u0100%u01%")], ["%E9%u0100+", "é\u0100%u01%"]);
throws(URIError, () => decodeURIComponent("%C0%80"));
throws(URIError, () => encodeURI("\uD800"));

// Boa ignores these too, so no comparison would notice.
String.prototype[5] = "x";
for (let i = 0; i < 5; i++) same("abc"[i + 1], ["b", "c", undefined, undefined, "x"][i]);
delete String.prototype[5];

// A long pattern is searched for in another way.
const needle = "\u0100a".repeat(20) + "b", haystack = `\u0100a${needle}\u0100${needle}a`;
same([haystack.indexOf(needle), haystack.indexOf(needle, 3), haystack.indexOf(needle, 45)], [2, 44, -1]);
same([haystack.lastIndexOf(needle), haystack.lastIndexOf(needle, 43), haystack.lastIndexOf(needle, 1)], [44, 2, -1]);
