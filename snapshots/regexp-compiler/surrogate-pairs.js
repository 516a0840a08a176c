// With the flag `u`, a pair is one character, and half of one is a character too.
// phases: regexp-compiler
const texts = ["\ud83d\udc26", "\ud83d", "\udc26\ud83d", "\ud83d\udc26a"];
const results = texts.map((text) => /^[^a]$/u.exec(text));
