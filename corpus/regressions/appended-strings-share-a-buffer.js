// birdstrike-finding: 1
// verdict: nonconformance
// subject: birdstrike
// expected: true 304 a,b,Ā,a

// Strings that grow from one beginning share its units, and must not see each other's ends.
let text = "x".repeat(300);
for (const digit of "123") (text += digit).at(-1);
const all = [text + "a", text + "b", text + "Ā"];
const ends = all.map((each) => each.at(-1));
const twice = all[0] + all[0];
print(twice.startsWith(text + "a" + text), all[0].length, [...ends, twice.at(-1)].join());
