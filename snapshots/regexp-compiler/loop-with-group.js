// Each iteration unsets the group, and saves its old bounds. The head of the loop may pause.
// phases: regexp-bytecode, regexp-compiler
const texts = ["ab", "ba", "", "ab".repeat(3000) + "a"];
const results = texts.map((text) => /^(?:(a)|b)*/.exec(text));
