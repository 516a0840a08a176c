// How an instrumented program tells what it does.
defineHook("$mark", print);

// Prints the literal for a value, or nothing after the colon if it has none.
defineHook("$probe", function (value) {
  var type = typeof value, literal = "";
  if (type === "string") literal = quote(value);
  else if (type === "bigint") literal = value + "n";
  else if (value === 0 && 1 / value < 0) literal = "-0";
  else if (value === undefined || value === null || type === "number" || type === "boolean") literal += value;
  print("$probe:" + literal);
  return value;
});
