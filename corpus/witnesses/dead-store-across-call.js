// birdstrike-finding: 1
// fault: dead-store-across-call
// options: --eager

var flag = 0;
function f(value) {
  flag = 1;
  value + 1;
  flag = 2;
}
for (let i = 0; i < 3; i++) f({ valueOf: () => print(flag) });
