// birdstrike-finding: 1
// fault: hole-ignores-later-prototype-element
// options: --eager

function f(a) {
  return a[0];
}
for (let i = 0; i < 3; i++) f([, 1]);
Array.prototype[0] = 7;
print(f([, 1]));
