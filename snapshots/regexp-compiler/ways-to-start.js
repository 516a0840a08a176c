// A search passes over the places at which no match can start.
// phases: regexp-bytecode
const patterns = [/#\w/, /[ab][cd]e/, /\d{1,3}px/, /[a-z]+@/, /^a|;/, /\bx/m];
const results = patterns.map((pattern) => pattern.exec("bde #1 1234px me@; x"));
