// The next unit settles the choice, so the code pushes no backtrack entry.
// phases: regexp-bytecode, regexp-compiler
// fires: skip-choice
const results = ["abd", "cd", "ad", "c", ""].map((text) => /^(?:ab|c)d/.exec(text));
