// Right: SyntaxError. Boa parses a pattern that has no initializer, and throws a TypeError later.
try {
  eval("{ let {} }");
} catch (error) {
  print(error.name);
}
