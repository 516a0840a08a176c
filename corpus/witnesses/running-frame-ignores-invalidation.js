// birdstrike-finding: 1
// fault: running-frame-ignores-invalidation
// options: --eager

var scale = 1;
function f(change) {
  change();
  return scale;
}
let calls = 0;
const change = (() => ++calls == 4 && (scale = 2)).bind();
for (let i = 0; i < 4; i++) print(f(change));
