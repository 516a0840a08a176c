// One range is a comparison. Any other set is a table with a byte for each unit.
// phases: regexp-compiler
// fires: compare-range
const results = ["0a", "9c", "/a", ":a", "0b", "0"].map((text) => /^\d[ac]/.exec(text));
