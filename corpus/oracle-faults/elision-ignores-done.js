// Right: 1. Boa 0.22: 2. After a hole in an array pattern, it asks a finished iterator again.
var calls = 0;
var iterable = { [Symbol.iterator]: () => ({ next: () => (calls++, { done: true }) }) };
var [, second] = iterable;
print(calls);
