// No digit is a "-", so a shorter run could not match, and the code pushes nothing.
// phases: regexp-bytecode, regexp-compiler
const results = ["12-", "1-", "123-", "1234-", "12"].map((text) => /^\d{2,3}-/.exec(text));
