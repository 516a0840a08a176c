// The end of a lookaround drops the choices inside it. A lookbehind reads backwards.
// phases: regexp-bytecode, regexp-compiler
const results = ["ab", "abc", "b", "bb"].map((text) => /(?<=a)b(?!c)/.exec(text));
