// What follows the run could start inside it, so one entry stands for all its shorter lengths.
// phases: regexp-bytecode, regexp-compiler
const results = ["10505", "5", "55", "123", "151"].map((text) => /^\d+5/.exec(text));
