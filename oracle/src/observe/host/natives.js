// What V8's natives do in a comparison. `syntax/natives.rs` has the spellings that lead here.
var indexOf = uncurry(String.prototype.indexOf), cut = uncurry(String.prototype.slice);
var rest = uncurry(Array.prototype.slice), ObjectClass = Object, ErrorClass = Error;
var MAX_SMI = 1073741823, natives = create(null);

function identity(value) { return value; }
function constant(value) { return function () { return value; }; }
function isSmi(value) {
  return typeof value === "number" && (value | 0) === value && 1 / value !== -1 / 0 &&
    value <= MAX_SMI && value >= -MAX_SMI - 1;
}
function add(names, behaviour) {
  names.split(" ").forEach(function (name) { natives[name] = behaviour; });
}

STEERING.forEach(function (name) {
  natives[name] = host[name] || nothing;
  defineHook("$$" + name, natives[name]);
});
// They change only how V8 stores or compiles something.
add("BaselineOsr ClearFunctionFeedback ClearMegamorphicStubCache CompleteInobjectSlackTracking " +
  "DebugTrace DisableOptimizationFinalization DisassembleFunction EnsureFeedbackVectorForFunction " +
  "FinalizeOptimization GlobalPrint NotifyContextDisposed OptimizeMaglevOnNextCall " +
  "PretenureAllocationSite SetAllocationTimeout SetForceSlowPath SimulateNewspaceFull " +
  "SystemBreak TurbofanStaticAssert UnblockConcurrentRecompilation WaitForBackgroundOptimization", nothing);
add("IgnoreAssertion", nothing);
add("DebugPrint FlattenString InternalizeString NormalizeElements ObserveNode " +
  "OptimizeObjectForAddingMultipleProperties ToFastProperties VerifyType", identity);
add("HeapObjectVerify ICsAreEnabled IsTurbofanEnabled", constant(true));
add("IsConcurrentRecompilationSupported IsDictPropertyConstTrackingEnabled", constant(false));
add("CollectGarbage MajorGCForCompilerTesting", function () { host.gc(); });
add("PerformMicrotaskCheckpoint RunMicrotasks", function () { host.runJobs(); });
add("ArrayBufferDetach ArrayBufferNeuter", function (buffer) { host.detach(buffer); });
add("Abort AbortJS", function (message) { throw new ErrorClass("abort: " + message); });
add("IsSmi IsValidSmi", isSmi);
add("MaxSmi", constant(MAX_SMI));
add("AllocateHeapNumber", constant(0));
add("IsArray", Array.isArray);
add("IsJSReceiver", function (value) { return ObjectClass(value) === value; });
add("ToNumber", function (value) { return +value; });
add("Call", function (callee, receiver) { return apply(callee, receiver, rest(arguments, 2)); });
add("ConstructConsString", function (left, right) { return left + right; });
add("ConstructSlicedString", function (string, start) { return cut(string, start); });
if (global.DataView) {
  var bits = new DataView(new ArrayBuffer(8));
  var setWord = uncurry(bits.setUint32), getDouble = uncurry(bits.getFloat64);
  add("ConstructDouble", function (high, low) {
    setWord(bits, 0, high);
    setWord(bits, 4, low);
    return getDouble(bits, 0);
  });
}
// "A function, optimized, though perhaps deoptimized by force" satisfies a harness's
// `assertOptimized` and `assertUnoptimized` alike.
if (HAS_TIER_ASSERTIONS) {
  add("GetOptimizationStatus", function () {
    host.lacks("?GetOptimizationStatus");
    return 1 | 8 | 16;
  });
}

// A `?` says that the native matters only if the program goes on to fail.
defineHook("$native", function (name, isUsed) {
  return natives[name] || function () { host.lacks((isUsed ? "" : "?") + name); };
});

function isWordAt(text, at) {
  var c = at < text.length ? text[at] : "";
  return c >= "a" && c <= "z" || c >= "A" && c <= "Z" || c >= "0" && c <= "9" || c === "_";
}

// Whether what comes before `at` ends an operand, so that a `%` there is a remainder.
function followsOperand(text, at, name) {
  while (at > 0 && text[at - 1] <= " ") at--;
  for (var start = at; start > 0 && isWordAt(text, start - 1); ) start--;
  if (start < at) return indexOf(" await case do else in of return throw typeof void yield ", " " + cut(text, start, at) + " ") < 0;
  // A `)` may also end the head of a statement.
  return at > 0 && (text[at - 1] === ")" ? !natives[name] : indexOf("]'\"`$.", text[at - 1]) >= 0);
}

defineHook("$source", function (text) {
  if (typeof text !== "string") return text;
  for (var result = "", copied = 0, at = 0, end; (at = indexOf(text, "%", at)) >= 0; at = end) {
    for (var start = at + 1; start < text.length && (text[start] === " " || text[start] === "_"); ) start++;
    for (end = start; isWordAt(text, end); ) end++;
    var name = cut(text, start, end);
    if (cut(text, end, end + 1) !== "(") continue;
    if (!name || name[0] < "A" || name[0] > "Z" || followsOperand(text, at, name)) continue;
    var spelling = "$$" + name in ObjectClass(0) ? "$$" + name : "$native('" + name + "', true)";
    result += cut(text, copied, at) + " 0.." + spelling;
    copied = end;
  }
  return copied ? result + cut(text, copied) : text;
});
