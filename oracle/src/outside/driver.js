// Follows a profile's `realms`, and runs each line's scripts in a realm of their own.
for (var line; (line = readLine()); writeLine(MARK + "done")) {
  var run = newRealm();
  try {
    JSON.parse(line).forEach(function (script) { run(script); });
  } catch (thrown) {
    // The next script also runs the jobs that this one has left, and they do not count.
    writeLine(MARK + "threw exception");
    var threw = run("typeof $birdstrike === 'object' && $birdstrike.threw");
    if (threw) threw(thrown);
    else writeLine(String(thrown));
  }
}
