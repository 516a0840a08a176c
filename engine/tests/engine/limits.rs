//! What a program can ask of the library that has no end, or no room.

use birdstrike_engine::{Error, Limit, Options};

use crate::support::attempt;

const ENDLESS: &str = "Array.prototype.keys.call({ length: 2 ** 53 - 1 })";

#[track_caller]
fn check_throws(expected: &str, sources: &[&str]) {
    for source in sources {
        let result = attempt(source, |_| {}).result;
        assert!(
            matches!(&result, Err(Error::Uncaught { class, .. }) if class == expected),
            "{source}: {result:?}"
        );
    }
}

#[track_caller]
fn check_reaches(limit: Limit, source: &str, configure: fn(&mut Options)) {
    assert_eq!(attempt(source, configure).result, Err(Error::Limit(limit)), "{source}");
}

#[test]
fn endless_loops_use_up_the_step_budget() {
    let calls =
        "indexOf(1) includes(1) join('') reverse() shift() sort() fill(0) flat() forEach(print)";
    let on_array_like =
        calls.split(' ').map(|call| format!("({{ __proto__: [], length: 2 ** 53 - 1 }}).{call}"));
    let consumers = [
        "Array.fromAsync",
        "Array.from",
        "Promise.all",
        "Math.sumPrecise",
        "new Set",
        "new Int8Array",
    ];
    let others = [
        "/(a*)*b/.test('a'.repeat(99))",
        "'a'.repeat(99).replace(/(a|a)+b/g, '')",
        "'a'.repeat(1e6).split(/a*?b/)",
        "const a = []; a.length = 2 ** 32 - 1; a.map(x => x)",
        "let a = [0]; for (let i = 0; i < 99; i++) a = [a, a]; JSON.stringify(a)",
    ];
    let consuming = consumers.map(|consumer| format!("{consumer}({ENDLESS})"));
    for source in on_array_like.chain(consuming).chain(others.map(String::from)) {
        check_reaches(Limit::Steps(1000), &source, |options| options.max_steps = Some(1000));
    }
}

#[test]
fn growth_inside_one_call_meets_the_memory_cap() {
    let sources = [
        &format!("new Set({ENDLESS})"),
        &format!("[...{ENDLESS}]"),
        "/(?:){1000000000}/.test('')",
        "'x'.repeat(1e8)",
        "new Uint8Array(1e8)",
        "Object.keys(new Uint8Array(2e6))",
        "JSON.parse(`[${'0,'.repeat(1e6)}0]`)",
        // Each list is short, and the text ends in an error before any poll.
        "JSON.parse(`[${'{},'.repeat(2e5)}`)",
    ];
    for source in sources {
        check_reaches(Limit::Memory(4 << 20), source, |options| options.max_memory = Some(4 << 20));
    }
}

#[test]
fn endless_recursion_is_a_range_error() {
    let nest = |start: &str, wrap: &str, action: &str| {
        format!("let a = {start}; for (let i = 0; i < 5e4; i++) a = {wrap}; {action}")
    };
    check_throws(
        "RangeError",
        &[
            "const a = { toString: () => [a].join() }; `${a}`",
            "const a = []; a.push(a); a.flat(Infinity)",
            "JSON.parse('['.repeat(1e6))",
            "JSON.parse('{\"a\":'.repeat(1e5), print)",
            "JSON.parse('[0, 0]', function (key, value) { this[1] = [0, 0]; })",
            "const e = new Error(); e.name = e; `${e}`",
            "const a = [Reflect.apply, 0]; a.push(a); Reflect.apply(...a)",
            "const r = /a/; r.exec = r.test; r.test('')",
            "const a = {}; Object.setPrototypeOf(a, new Proxy(a, {})); a.x",
            "const a = {}; Object.setPrototypeOf(a, new Proxy(a, {})); a.x = 1",
            "const a = {}; Object.setPrototypeOf(a, new Proxy(a, {})); 'x' in a",
            "const a = []; a.join = a.toString; a.join()",
            "const a = new Proxy({}, { getPrototypeOf: () => a }); a instanceof Object",
            "const a = Array(20).fill(0); (function f() { a.forEach(f) })()",
            "(function f() { 'a'.replace(/a/, f) })()",
            "(function f() { [1, 2].sort(f) })()",
            &nest("[]", "[a]", "JSON.stringify(a)"),
            &nest("print", "a.bind()", "a()"),
            &nest("Object", "a.bind()", "new a"),
            &nest("{}", "new Proxy(a, Reflect)", "Object.keys(a)"),
            &nest("{}", "new Proxy({}, a)", "a.x"),
            &nest("print", "new Proxy(a, {})", "a()"),
            &nest("[1].values()", "a.drop(0)", "a.next()"),
        ],
    );
}

#[test]
fn what_is_too_large_is_refused_before_it_is_made() {
    check_throws(
        "RangeError",
        &[
            "'ab'.repeat(2 ** 28)",
            "''.padEnd(2 ** 40)",
            "for (let s = 'a'; ; ) s += s",
            "Array(2 ** 32)",
            "Array(2 ** 32 - 1).join()",
            "Array(2 ** 32 - 1).fill(0)",
            "Array(2 ** 32 - 1).toReversed()",
            "Array(2 ** 32 - 1).toSorted()",
            "Array.from({ length: 2 ** 32 - 1 })",
            "JSON.stringify(Array(2 ** 32 - 1))",
            "print.apply(0, { length: 2 ** 31 })",
            "let s = 'a'; while (s.length < 2 ** 28) s += s; Object.keys(s)",
            "let s = 'a'; while (s.length < 2 ** 28) s += s; for (const k in s);",
            "let s = 'a'; while (s.length < 2 ** 28) s += s; s.split('')",
            "new ArrayBuffer(2 ** 31)",
            "new ArrayBuffer(0, { maxByteLength: 2 ** 40 })",
            "new Float64Array(2 ** 50)",
            "1n << 2n ** 64n",
            "3n ** 100000000n",
            "for (let n = 3n; ; ) n *= n",
            "BigInt('9'.repeat(1e6))",
            "BigInt.asUintN(2 ** 40, -1n)",
        ],
    );
    check_throws(
        "SyntaxError",
        &[
            "RegExp('('.repeat(1e5) + ')'.repeat(1e5))",
            "RegExp('['.repeat(1e5) + ']'.repeat(1e5), 'v')",
            "RegExp('a'.repeat(5e6))",
        ],
    );
}
