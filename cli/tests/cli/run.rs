use std::process::Stdio;

use crate::harness::{Output, Sandbox};

/// Makes the same tests for each engine.
macro_rules! for_each_engine {
    ($($test:ident),*) => {
        for_each_engine!(@ birdstrike: $($test)*);
        for_each_engine!(@ boa: $($test)*);
        for_each_engine!(@ quickjs: $($test)*);
    };
    (@ $engine:ident: $($test:ident)*) => {
        mod $engine {
            $(#[test]
            fn $test() {
                super::$test(concat!("run --engine ", stringify!($engine)));
            })*
        }
    };
}

for_each_engine!(
    files_share_one_global_however_they_were_saved,
    the_shell_functions_work,
    the_time_zone_is_utc,
    errors_have_their_exit_codes,
    limits_end_a_run_and_keep_its_output,
    recursion_goes_deep,
    a_closed_pipe_ends_the_run_quietly
);

fn files_share_one_global_however_they_were_saved(run: &str) {
    let sandbox = Sandbox::with("a.js", "\u{feff}#!/usr/bin/env js\r\nlet shared = 'é';\r\n");
    sandbox.write("b.js", "console.log(shared, 1); print([2, 3])");
    assert_eq!(sandbox.run(&format!("{run} a.js b.js")).exits(0).stdout, "é 1\n2,3\n");
}

fn the_shell_functions_work(run: &str) {
    let main =
        "load('b.js'); gc(); print(b, read('b.js'), performance.now() >= 0); quit(7); print(0)";
    let sandbox = Sandbox::with("a.js", main);
    sandbox.write("b.js", "var b = 2");
    assert_eq!(sandbox.run(&format!("{run} a.js")).exits(7).stdout, "2 var b = 2 true\n");
}

fn the_time_zone_is_utc(run: &str) {
    let sandbox = Sandbox::with("a.js", "print(new Date(0).getHours())");
    let output = sandbox.command(&format!("{run} a.js")).env("TZ", "XXX-9").output().unwrap();
    assert_eq!(Output::from(output).exits(0).stdout, "0\n");
}

fn errors_have_their_exit_codes(run: &str) {
    let sandbox = Sandbox::with("throws.js", "print('before'); throw new TypeError('oops')");
    sandbox.write("broken.js", "print(1);\nlet = = 2;");
    sandbox.write("latin1.js", b"print('\xe9')");
    let run = |file| sandbox.run(&format!("{run} {file}"));
    run("throws.js").exits(1).prints("before").complains("TypeError: oops");
    assert_eq!(
        run("broken.js").exits(2).complains("SyntaxError").complains("broken.js").stdout,
        ""
    );
    run("missing.js").exits(2).complains("cannot read missing.js");
    run("latin1.js").exits(2).complains("latin1.js is not UTF-8");
}

fn limits_end_a_run_and_keep_its_output(run: &str) {
    let sandbox = Sandbox::with("loop.js", "print('before'); for (;;);");
    sandbox.write("hoard.js", "for (var all = [];;) all.push(new Uint8Array(1 << 20).fill(1));");
    let run = |rest| sandbox.run(&format!("{run} {rest}")).exits(2);
    run("--max-steps 1000 loop.js").prints("before").complains("step");
    run("--timeout 100ms loop.js").prints("before").complains("time limit");
    run("--max-memory 16M hoard.js").complains("memory");
}

fn recursion_goes_deep(run: &str) {
    let sandbox =
        Sandbox::with("a.js", "function f(n) { return n && 1 + f(n - 1) } print(f(10000))");
    sandbox.run(&format!("{run} a.js")).exits(0).prints("10000");
}

fn a_closed_pipe_ends_the_run_quietly(run: &str) {
    let sandbox = Sandbox::with("a.js", "for (;;) print('yes')");
    let mut command = sandbox.command(&format!("{run} a.js"));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    assert_eq!(Output::from(child.wait_with_output().unwrap()).exits(0).stderr, "");
}

#[test]
fn endless_recursion_is_a_range_error_in_every_tier() {
    let sandbox = Sandbox::with("a.js", "function f() { return 1 + f() } f()");
    for tier in ["interpreter", "baseline", "middle", "optimizing"] {
        sandbox
            .run(&format!("run --eager --max-tier {tier} a.js"))
            .exits(1)
            .complains("RangeError");
    }
}
