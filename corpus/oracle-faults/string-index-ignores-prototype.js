// Right: 7. Boa 0.22: undefined. An index past a string's end is not looked up in its prototypes.
String.prototype[1] = 7;
print(""[1]);
