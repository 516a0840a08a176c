// A method that is only named `call` is an ordinary one.
// phases: inlining
// declines: inline-call
const object = { call(receiver) { return receiver; } };
function f(x) { return object.call(x, 2); }
for (let i = 0; i < 3000; i++) f(i);
const results = [f(1)];
