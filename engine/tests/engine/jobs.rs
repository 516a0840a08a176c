//! Promises, and the order of their jobs.

use std::num::NonZeroU32;

use birdstrike_engine::Error;

use crate::support::{attempt, run};

#[track_caller]
fn check(source: &str, expected: &str) {
    for stress_gc in [None, NonZeroU32::new(1)] {
        let run = run(source, |options| options.stress_gc = stress_gc);
        assert_eq!(run.prints.join(" "), expected, "{source}");
    }
}

#[test]
fn jobs_run_after_the_script_in_the_standard_order() {
    check(
        "new Promise(resolve => resolve(Promise.resolve('nested'))).then(print);
         let chain = Promise.resolve();
         for (const n of [1, 2, 3]) chain = chain.then(() => print(n));
         print('script');",
        "script 1 2 nested 3",
    );
}

#[test]
fn combinators_gather_in_the_order_of_their_input() {
    check(
        "const slow = Promise.resolve().then(() => 'slow'), failed = Promise.reject('no');
         const show = value => print(JSON.stringify(value));
         Promise.race([slow, 'quick']).then(show);
         Promise.any([failed, failed]).catch(error => show(error.errors));
         Promise.allSettled([failed]).then(show);
         Promise.all([slow, 1]).finally(() => 0).then(show);",
        r#""quick" ["no","no"] [{"status":"rejected","reason":"no"}] ["slow",1]"#,
    );
}

#[test]
fn builtins_that_await_go_on_from_jobs() {
    check(
        "Array.fromAsync([Promise.resolve(1), 2], x => Promise.resolve(-x)).then(print)",
        "-1,-2",
    );
    check(
        "const stack = new AsyncDisposableStack();
         stack.defer(() => { print('last'); throw 1; });
         stack.defer(() => Promise.resolve().then(() => { print('first'); throw 2; }));
         stack.disposeAsync().catch(error => print(error.error, error.suppressed));",
        "first last 1 2",
    );
}

#[test]
fn an_uncaught_exception_runs_no_job() {
    let run = attempt("Promise.resolve(1).then(print); throw 2;", |_| {});
    assert!(matches!(run.result, Err(Error::Uncaught { .. })) && run.prints.is_empty());
}

#[test]
fn a_waiter_times_out_only_when_nothing_else_is_left_to_do() {
    check(
        "const cells = new Int32Array(new SharedArrayBuffer(8));
         const wait = (index, timeout) =>
           Atomics.waitAsync(cells, index, 0, timeout).value.then(outcome => print(timeout, outcome));
         wait(0, 9e9); wait(0, 30); wait(1, 20); wait(1, Infinity);
         Promise.resolve().then().then(() => print(Atomics.notify(cells, 0, 1)));
         print(Atomics.waitAsync(cells, 0, 1).value, Atomics.wait(cells, 0, 0, 9e9));",
        "not-equal timed-out 1 9000000000 ok 20 timed-out 30 timed-out",
    );
}
