// birdstrike-finding: 1
// fault: inlined-new-target-is-callee
// options: --eager

class Base {
  constructor() { this.isPlain = new.target === Base; }
}
class Derived extends Base {
  constructor() { super(); }
}
for (let i = 0; i < 3; i++) print(new Derived().isPlain);
