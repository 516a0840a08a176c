// Right: 1. Boa 0.22: 0. A local variable is used as an operand in place, without a copy, so a
// write in the right operand changes the left one.
function subtract(x) { return x - (x = 0); }
print(subtract(1));
