// An empty round counts only while the least number of rounds is not reached.
// phases: regexp-bytecode, regexp-compiler
const results = ["", "a", "aaa", "aaaa"].map((text) => /^(?:a?){2,3}$/.exec(text));
