// birdstrike-finding: 1
// fault: unit-strings-are-no-roots
// options: --max-tier baseline --eager --stress-gc 4

function f(text) {
  return text[0] + text.length;
}
for (let i = 0; i < 40; i++) print(f(String(i * 1111)));
