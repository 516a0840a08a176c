// birdstrike-finding: 1
// fault: late-code-ignores-broken-assumption
// options: --stress-tiering 5

var limit = 1;
function f() {
  return limit;
}
for (let i = 0; i < 6; i++) f();
limit = 2;
let sum = 0;
for (let i = 0; i < 20; i++) sum += f();
print(sum);
