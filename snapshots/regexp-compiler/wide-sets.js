// The first set has every unit beyond Latin-1. The second has some, so its bounds are searched.
// phases: regexp-compiler
// fires: skip-set-search
const texts = ["\uffff\u03b1", "\u0100\u03c9", "\u0100\u03b0", "\u0100\u03ca", "a\u03b1"];
const results = texts.map((text) => /^[^a][\u03b1-\u03c9]/.exec(text));
