//! The standard library, tested by the scripts in `library/`, its touches, and the digest of its objects.

use std::num::NonZeroU32;
use std::path::Path;

use birdstrike_engine::{Engine, Host, Options, Tier, TouchKind};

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
        (
            LatePrivateElement,
            "new class { #a = Object.seal(this) }",
            "new class { #a; constructor() { Object.seal(this) } }",
        ),
        (SizeLimit, "try { 'x'.repeat(2 ** 30) } catch {}", "''.repeat(2 ** 30)"),
        (
            ErrorText,
            "Promise.any([]).catch(e => e.message)",
            "Promise.any([]).catch(e => e.errors)",
        ),
        (
            ErrorText,
            "try { RegExp('(') } catch (e) { e.message }",
            "try { RegExp('(') } catch (e) { e.name }",
        ),
        (Locale, "1n.toLocaleString()", "1n.toString(7)"),
        (Locale, "'a'.localeCompare('B')", "'a'.localeCompare('a')"),
        (Locale, "'i'.toLocaleUpperCase()", "'i'.toUpperCase()"),
        (
            ComparatorCalls,
            "Int8Array.of(2, 1).toSorted((a, b) => a - b)",
            "Int8Array.of(2, 1).toSorted()",
        ),
        (
            BuiltinKeyOrder,
            "Reflect.ownKeys(new Proxy(Map, {}))",
            "Reflect.ownKeys(new Proxy(/a/, {}))",
        ),
        (ForInOverProxy, "for (const k in new Proxy({}, {}));", "Object.keys(new Proxy({}, {}))"),
        (LegacyRegExp, "/(a)/.test('a'); RegExp.$1", "/(a)/.exec('a')[1]"),
        (SizeLimit, "try { 1n << 2000000n } catch {}", "1n << 2000n"),
        (
            SizeLimit,
            "try { new ArrayBuffer(2 ** 32) } catch {}",
            "try { new ArrayBuffer(-1) } catch {}",
        ),
        (SizeLimit, "try { RegExp('('.repeat(1e4)) } catch {}", "try { RegExp('(((') } catch {}"),
        (
            Waiting,
            "Atomics.waitAsync(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1)",
            "Atomics.waitAsync(new Int32Array(new SharedArrayBuffer(4)), 0, 1)",
        ),
        (
            WeakReference,
            "const r = new WeakRef({}); Promise.resolve().then(() => r.deref())",
            "new WeakRef({}).deref(); new WeakMap().set({}, 1)",
        ),
        (
            WeakReference,
            "new FinalizationRegistry(print).register({})",
            "new FinalizationRegistry(print)",
        ),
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
fn the_digest_sees_into_objects_and_runs_no_code() {
    let digest = |template: &str, number: &str| {
        let mut engine = new_engine(|_| {});
        let source = format!("var ran = 0, it = {};", template.replace('#', number));
        engine.run("test", &source).unwrap();
        let digest = engine.digest_globals();
        engine.run("check", "if (ran) throw new Error('the digest ran a trap')").unwrap();
        digest
    };
    let templates = [
        "new Map([[#, 0]])",
        "new Map([[0, { a: # }]])",
        "new Set([#])",
        "new Set([#, 1, 2])",
        "[Math, new WeakMap([[Math, #]])]",
        "new Proxy({ a: # }, new Proxy({}, { get() { ran++ } }))",
        "new Proxy(print, { a: # })",
        "new Date(#)",
        "/#/",
        "Object.assign(/a/g, { lastIndex: # })",
        "Uint8Array.of(#).buffer",
        "new ArrayBuffer(0, { maxByteLength: # })",
        "new Uint8Array(9).subarray(#)",
        "new DataView(new ArrayBuffer(9), #)",
        "BigInt64Array.of(#n)",
        "Object(#n)",
        "Object('#')",
        "Symbol('#')",
        "Promise.resolve(#)",
        "print.bind(0, #)",
        "[#].values()",
        "new Set([#]).values()",
        "'#'.matchAll(/a/g)",
        "Iterator.from({ next: print, a: # })",
        "new Error('', { cause: # })",
        "{ get a() { ran++ }, [Symbol.iterator]: # }",
    ];
    for template in templates {
        assert_eq!(digest(template, "1"), digest(template, "1"), "{template}");
        assert_ne!(digest(template, "1"), digest(template, "2"), "{template}");
    }
}

#[test]
fn a_script_from_a_string_may_have_a_lone_surrogate() {
    let source = r"if ($262.evalScript(`'\ud800'`) !== '\ud800') throw new Error()";
    new_engine(|options| options.test262 = true).run("test", source).unwrap();
}
