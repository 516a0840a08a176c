// Right: 1. Boa 0.22 refuses this computed key in an arrow function's parameter.
print((({ [0 ? 0 : "a"]: c = 1 }) => c)({}));
