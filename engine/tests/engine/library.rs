//! The standard library, tested by the scripts in `library/`, and its touches and limits.

use std::num::NonZeroU32;
use std::path::Path;

use birdstrike_engine::{Engine, Error, Host, Limit, Options, Tier, TouchKind};

const PRELUDE: &str = r#"
function show(value) {
  if (Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value)) {
    const items = [];
    for (let i = 0; i < value.length; i++) items.push(i in value ? show(value[i]) : "<hole>");
    return `[${items.join()}]`;
  }
  if (typeof value === "object" && value !== null) {
    return `{${Object.keys(value).map(key => `${key}:${show(value[key])}`).join()}}`;
  }
  return typeof value === "string" ? `"${value}"` : Object.is(value, -0) ? "-0" : String(value);
}
function same(actual, expected) {
  if (show(actual) !== show(expected)) throw new Error(`got ${show(actual)}, not ${show(expected)}`);
}
function throws(type, action) {
  try { action(); } catch (error) { return same(error.name, type.name); }
  throw new Error(`no ${type.name} from ${action}`);
}
"#;

struct Silent;

impl Host for Silent {
    fn print(&mut self, _: &str) {}
}

fn new_engine(configure: impl FnOnce(&mut Options)) -> Engine {
    let mut options = Options::default();
    options.max_tier = Tier::Interpreter;
    options.fixed_clock = true;
    configure(&mut options);
    Engine::new(options, Silent)
}

fn run_scripts(configure: impl Fn(&mut Options)) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/library");
    let paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty());
    let failures = paths.iter().filter_map(|path| {
        let mut engine = new_engine(&configure);
        engine.run("prelude", PRELUDE).unwrap();
        let result = engine.run("test", &std::fs::read_to_string(path).unwrap());
        result.err().map(|error| format!("{}: {error}\n", path.display()))
    });
    let report: String = failures.collect();
    assert!(report.is_empty(), "{report}");
}

#[test]
fn scripts_pass() {
    run_scripts(|_| {});
}

#[test]
fn scripts_pass_with_a_collection_at_every_step() {
    run_scripts(|options| options.stress_gc = NonZeroU32::new(1));
}

fn run_scripts_eagerly(max_tier: Tier, configure: impl Fn(&mut Options)) {
    run_scripts(|options| {
        options.max_tier = max_tier;
        options.eager = true;
        configure(options);
    });
}

#[test]
fn scripts_pass_in_baseline_code() {
    run_scripts_eagerly(Tier::Baseline, |options| options.turbo_verify = true);
    run_scripts_eagerly(Tier::Baseline, |options| options.stress_gc = NonZeroU32::new(1));
}

#[test]
fn scripts_pass_in_optimized_code() {
    run_scripts_eagerly(Tier::Optimizing, |options| {
        options.turbo_verify = true;
        options.assert_types = true;
    });
    run_scripts_eagerly(Tier::Optimizing, |options| options.stress_gc = NonZeroU32::new(1));
}

#[test]
fn scripts_pass_with_forced_deopts() {
    run_scripts_eagerly(Tier::Optimizing, |options| {
        options.deopt_every_n_times = NonZeroU32::new(7);
        options.stress_gc = NonZeroU32::new(5);
    });
}

fn touches(source: &str) -> Vec<TouchKind> {
    let mut engine = new_engine(|_| {});
    engine.run("test", source).unwrap();
    engine.touches().iter().map(|touch| touch.kind).collect()
}

#[test]
fn only_open_behaviour_is_a_touch() {
    use TouchKind::*;
    // Each row has a program that touches, and a close one that does not.
    let cases = [
        (ErrorText, "try { null.x } catch (e) { `${e}` }", "`${new TypeError('mine')}`"),
        (NativeFunctionText, "`${print}`", "`${() => 1}`"),
        (ErrorStack, "new Error().stack", "new Error().name"),
        (
            InexactMath,
            "Math.sin(1)",
            "Math.sin(0); Math.sqrt(2); Math.pow(2, 3); Math.hypot(0, -3)",
        ),
        (InexactRadix, "0.1.toString(3)", "0.1.toString(2); 100..toString(3); parseInt('zz', 36)"),
        (DateFormat, "Date.parse('May 1 2020')", "new Date('2020-05-01T10:00Z').toISOString()"),
        (Locale, "1234..toLocaleString()", "({}).toLocaleString()"),
        (ComparatorCalls, "[2, 1].sort((a, b) => a - b)", "[2, 1].sort(); [1].sort(() => 0)"),
        (BuiltinKeyOrder, "Reflect.ownKeys(Math)", "Object.keys(Math); Object.freeze(Math)"),
        (FunctionArguments, "(function () {}).caller", "(function () {}).name"),
        (SizeLimit, "try { 'x'.repeat(2 ** 30) } catch {}", "''.repeat(2 ** 30)"),
        (NanBits, "new Int8Array(Float32Array.of(NaN).buffer)", "Float32Array.of(NaN).subarray()"),
        (
            NanBits,
            "new DataView(Float64Array.of(NaN).buffer.slice())",
            "new DataView(Float64Array.of(1).buffer.slice())",
        ),
    ];
    for (kind, open, specified) in cases {
        assert_eq!(touches(open), [kind], "{open}");
        assert_eq!(touches(specified), [], "{specified}");
    }
}

#[test]
fn endless_native_loops_use_up_the_step_budget() {
    let calls = [
        "indexOf(1)",
        "includes(1)",
        "join('')",
        "reverse()",
        "shift()",
        "sort()",
        "fill(0)",
        "flat()",
    ];
    for call in calls {
        let source = format!("({{ __proto__: [], length: 2 ** 53 - 1 }}).{call}");
        let result = new_engine(|options| options.max_steps = Some(1000)).run("test", &source);
        assert_eq!(result, Err(Error::Limit(Limit::Steps(1000))), "{call}");
    }
}

#[test]
fn endless_native_recursion_is_a_range_error() {
    let sources = [
        "const a = []; a.push(a); a.join()",
        "const a = []; a.push(a); a.flat(Infinity)",
        "JSON.parse('['.repeat(1e6))",
        "let a = []; for (let i = 0; i < 1e5; i++) a = [a]; JSON.stringify(a)",
        "JSON.parse('[0, 0]', function (key, value) { this[1] = [0, 0]; })",
    ];
    for source in sources {
        let result = new_engine(|_| {}).run("test", source);
        assert!(
            matches!(&result, Err(Error::Uncaught { class, .. }) if class == "RangeError"),
            "{source}: {result:?}"
        );
    }
}
