// birdstrike-finding: 1
// fault: constructor-resumes-as-call
// options: --eager

function Box(x) {
  this.next = x + 1;
}
const f = x => new Box(x);
for (let i = 0; i < 4; i++) f(1);
print(typeof f(0.5));
