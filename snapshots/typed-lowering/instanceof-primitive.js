// A number is an instance of nothing.
// phases: typed-lowering
// fires: lower-instanceof, fold-constant
function f(x) { return (x | 1) instanceof Box; }
function Box() {}
Box.prototype = {};
for (let i = 0; i < 3000; i++) f(i);
const results = [f(1)];
