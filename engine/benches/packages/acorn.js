// Acorn parses its own source, as a script and as a module.
load("acorn/dist/acorn.js");

for (let round = 0; round < 3; round++) {
  for (const [file, sourceType] of [["acorn.js", "script"], ["acorn.mjs", "module"]]) {
    const [onComment, onToken] = [[], []];
    const options = { ecmaVersion: "latest", sourceType, locations: true, onComment, onToken };
    report(file, acorn.parse(read(`acorn/dist/${file}`), options));
    report("comments", onComment);
    report("tokens", onToken.map(token => [token.type.label, token.value, token.end]));
  }
}
try {
  acorn.parse("let a; class a { #b = /(?<c>.)(?<c>.)/ }", { ecmaVersion: "latest" });
} catch (error) {
  print(error);
}
