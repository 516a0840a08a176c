// The call tells the methods apart by the shape that picked them, so one dispatch is left. The last
// case is not tested again at the call, so its body repeats the check.
// phases: graph-building, dead-code
// fires: dispatch-call-on-shape, thread-repeated-branch
class Square { constructor() { this.side = 2; } width() { return this.side; } }
class Line { constructor() { this.length = 3; } width() { return this.length; } }
function f(figure) { return figure.width(); }
const figures = [new Square(), new Line()];
for (let i = 0; i < 3000; i++) f(figures[i & 1]);
const results = figures.map(f);
