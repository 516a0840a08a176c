// Both branches start with "a", so the second stays on the stack.
// phases: regexp-bytecode, regexp-compiler
// declines: skip-choice
const results = ["abc", "ac", "ab", "a"].map((text) => /^(?:a|ab)c/.exec(text));
