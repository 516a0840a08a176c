// Follows a profile's `realms`, and runs each line's scripts in a realm of their own.
for (var line; (line = readLine()); writeLine(MARK + "done")) {
  var run = newRealm();
  try {
    JSON.parse(line).forEach(function (script) { run(script); });
  } catch (thrown) {
    var threw = run("typeof $birdstrike === 'object' && $birdstrike.threw");
    if (threw) threw(thrown);
    else writeLine(String(thrown));
  }
}
