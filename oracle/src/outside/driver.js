// Follows a profile's `realms`, and runs each line's scripts in a realm of their own.
for (var line; (line = readLine()); writeLine(MARK + "done")) {
  var run = newRealm(), harness = "typeof $birdstrike === 'object' && $birdstrike";
  try {
    JSON.parse(line).forEach(function (script) {
      run(script);
      while (run(harness + ".runTask()"));
    });
    if (typeof takeRejections === "function") {
      writeLine(MARK + "tracks");
      takeRejections().forEach(run(harness + ".rejected"));
    }
  } catch (thrown) {
    // The next script also runs the jobs that this one has left, and they do not count.
    writeLine(MARK + "threw exception");
    var threw = run(harness + ".threw");
    if (threw) threw(thrown);
    else writeLine(String(thrown));
    if (typeof takeRejections === "function") takeRejections();
  }
}
