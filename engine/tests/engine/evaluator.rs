//! `--evaluate-after`: the IR of every phase runs as compiled code would.

use std::num::NonZeroU32;

use birdstrike_engine::{CompiledPart, Options, Phase, Tier};

use crate::support::run;

/// Virtual objects, inlined frames, handlers, a broken assumption, loops and deopts, all at once.
const PROGRAM: &str = r#"
    var scale = 1;
    class Point { constructor(x, y) { this.x = x; this.y = y; } get size() { return this.x * this.y; } }
    function risky(n, ...rest) { if (n == 7) throw new RangeError(rest.join()); return n >>> 0; }
    function work(list, n) {
        let total = 0, holes = [0.5, , 1.5];
        for (let i = 0; i < list.length; i++) {
            const point = new Point(list[i], -n);
            try { total += risky(n, i, "x") + point.size * scale; } catch (e) { total += e.message; }
            if (n == 9) scale = 2;
            holes.push(point.x);
        }
        return [total, holes[1], holes.length, `${n}`.charCodeAt(0), 1 / Math.round(n / -40)];
    }
    for (let n = 0; n < 40; n++) print(work([1, n, n > 30 ? 2 ** 31 : 3], n % 12 - (n > 20)));
    let sum = 0;
    for (let i = 0; i < 200; i++) sum += i < 150 ? i : 0.5;
    print(sum);
"#;

fn agrees_with_the_interpreter(phases: &[Phase], configure: impl Fn(&mut Options)) {
    let expected = run(PROGRAM, |options| options.max_tier = Tier::Interpreter).prints;
    for &phase in phases {
        let evaluated = run(PROGRAM, |options| {
            (options.eager, options.evaluate_after) = (true, Some(phase));
            configure(options);
        });
        assert_eq!(evaluated.prints, expected, "after {phase}");
        let events = evaluated.events;
        assert!(events.ran_optimized.iter().any(|name| name == "work"), "after {phase}");
        assert!(events.eager_deopts > 0, "after {phase}");
    }
}

#[test]
fn every_phase_gives_the_results_of_the_interpreter() {
    agrees_with_the_interpreter(Phase::ALL, |options| options.verify_assumptions = true);
}

#[test]
fn it_bears_forced_deopts_collections_and_the_other_self_checks() {
    agrees_with_the_interpreter(Phase::ALL, |options| {
        options.deopt_every_n_times = NonZeroU32::new(23);
        options.stress_gc = NonZeroU32::new(5);
        (options.verify_frames, options.assert_types) = (true, true);
    });
}

#[test]
fn it_can_borrow_each_part_of_compiled_code() {
    for part in [CompiledPart::Helpers, CompiledPart::Deoptimizer] {
        agrees_with_the_interpreter(&[Phase::LAST], |options| options.evaluate_with = Some(part));
    }
}

#[test]
fn the_phases_after_the_evaluated_one_do_not_run() {
    let rewrites = |phase| {
        run(PROGRAM, |it| (it.eager, it.evaluate_after) = (true, Some(phase))).events.rewrites
    };
    assert!(!rewrites(Phase::Typer).contains_key("remove-type-check"));
    assert!(rewrites(Phase::TypedLowering).contains_key("remove-type-check"));
}
