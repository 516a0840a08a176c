// Right: true. Boa 0.22 finds no match for the two halves of a pair.
print(/\ud801\udc00/.test("\u{10400}"));
