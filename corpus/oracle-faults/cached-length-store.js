// Right: undefined. Boa 0.22: 7. A cached store to an array's length writes the slot, and deletes
// no element.
function clear(array) { array.length = 0; }
clear([]);
var array = [7];
clear(array);
print(array[0]);
