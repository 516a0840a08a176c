// Right: 0,1. QuickJS prints an empty line. Its object spread copies nothing from a string.
print(Object.keys({ ..."ab" }));
