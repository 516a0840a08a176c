// The run reads on to the next ">" without a choice on the way.
// phases: regexp-bytecode, regexp-compiler
const results = ["a>;", "a>b>;", "a>b", "a\n>;", ""].map((text) => /^.*?>;/.exec(text));
