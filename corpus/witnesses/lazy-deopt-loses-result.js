// birdstrike-finding: 1
// fault: lazy-deopt-loses-result
// options: --eager

var scale = 1;
function f(change) {
  return change() + scale;
}
let calls = 0;
const change = (() => ++calls == 4 ? scale = 2 : 0).bind();
for (let i = 0; i < 4; i++) print(f(change));
