// A reference to a group that took no part matches the empty text.
// phases: regexp-bytecode, regexp-compiler
const results = ["aab", "b", "ab", "a"].map((text) => /^(a)?\1b/.exec(text));
