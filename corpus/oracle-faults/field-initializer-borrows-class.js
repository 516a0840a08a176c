// Right: 1. Boa 0.22 panics, since a class stays borrowed while its field initializers run.
class Counter { value = (Counter.made = 1); }
print(new Counter().value);
