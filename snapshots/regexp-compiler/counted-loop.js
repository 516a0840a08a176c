// An empty iteration counts only below the minimum.
// phases: regexp-bytecode, regexp-compiler
const results = ["", "a", "aaa", "aaaa"].map((text) => /^(?:a?){2,3}$/.exec(text));
