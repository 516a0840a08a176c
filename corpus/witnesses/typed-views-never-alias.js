// birdstrike-finding: 1
// fault: typed-views-never-alias
// options: --eager

function f(words, bytes) {
  const before = words[0];
  bytes[0]++;
  return words[0] - before;
}
const words = new Int32Array(1), bytes = new Uint8Array(words.buffer);
for (let i = 0; i < 3; i++) print(f(words, bytes) != 0);
