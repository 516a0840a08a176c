// Finding the method has checked the shape, so its sloppy `this` needs no check of its own.
// phases: load-elimination
// fires: shape-proves-object
function Box(x) { this.x = x; }
Box.prototype.get = function () { return this.x; };
function f(box) { return box.get(); }
for (let i = 0; i < 3000; i++) f(new Box(i));
const results = [f(new Box(1))];
