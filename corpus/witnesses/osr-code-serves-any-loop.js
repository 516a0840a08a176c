// birdstrike-finding: 1
// fault: osr-code-serves-any-loop
// options: --eager

function f(first, second) {
  let n = 0;
  for (let i = 0; i < first; i++) n++;
  for (let j = 0; j < second; j++) n += 2;
  return n;
}
print(f(1, 20), f(40, 0));
