// A constructor that is compiled on its own guesses its superclass and `new.target`.
// phases: graph-building
// fires: embed-superclass, speculate-new-target
// deopts: wrong class
class Base { constructor() { this.x = 1; } }
class f extends Base { constructor() { super(); } }
class Leaf extends f {}
for (let i = 0; i < 3000; i++) new f();
const results = [new f(), new Leaf()];
