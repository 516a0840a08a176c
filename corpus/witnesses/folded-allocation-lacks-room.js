// birdstrike-finding: 1
// fault: folded-allocation-lacks-room
// options: --eager

const kept = [];
function f(i) {
  kept.push({ i }, { i }, { i }, { i });
}
for (let i = 0; i < 400; i++) f(i);
print(kept.reduce((sum, o) => sum + o.i, 0));
