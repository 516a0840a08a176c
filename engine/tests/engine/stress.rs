//! The stress options: each must take effect, and none may change a result.

use std::collections::BTreeSet;

use birdstrike_engine::{DeoptPoint, Options};

use crate::support::{Run, run};

const PROGRAM: &str = "
function Point(x) { this.x = x; }
Point.prototype.twice = function () { return this.x * 2; };
function opaque(value) { return value; }
%NeverOptimizeFunction(opaque);
function f(point, list, i) {
  const first = opaque(point.twice());
  list[i & 1] = first;
  return opaque(first + list[0]) - point.x;
}
let sum = 0;
const list = [0, 0];
for (let i = 0; i < 40; i++) sum += f(new Point(i), list, i);
print(sum);";

#[track_caller]
fn stressed(configure: impl FnOnce(&mut Options)) -> Run {
    let run = run(PROGRAM, |options| {
        options.eager = true;
        configure(options);
    });
    assert_eq!(run.prints, ["2300"]);
    run
}

#[test]
fn a_sweep_forces_each_site_once_and_compiles_nothing_again() {
    let sweep = |swept: &BTreeSet<u32>| {
        stressed(|options| options.deopt_sweep = Some(Vec::from_iter(swept.clone()))).events
    };
    let first = sweep(&BTreeSet::new());
    assert!(first.forced_deopts >= 6, "{first:?}");
    assert_eq!(first.forced_deopts, first.swept_sites.len() as u64);
    assert_eq!(first.optimized_compilations, first.ran_optimized.len() as u64);
    for is_lazy in [false, true] {
        assert!(first.forced_points.iter().any(|point| point.is_lazy == is_lazy));
    }
    assert!(sweep(&first.swept_sites).swept_sites.is_disjoint(&first.swept_sites));
}

#[test]
fn each_point_of_a_sweep_can_be_forced_alone() {
    let swept = stressed(|options| options.deopt_sweep = Some(Vec::new())).events.forced_points;
    for point in swept.into_iter().take(6) {
        let point: DeoptPoint = point.to_string().parse().unwrap();
        let forced = stressed(|options| options.deopt_at = Some(point)).events.forced_points;
        assert_eq!(forced.first(), Some(&point));
    }
}

#[test]
fn each_seed_of_stress_gives_other_events_and_the_same_ones_again() {
    let kinds: [fn(&mut Options) -> &mut Option<u32>; 3] =
        [|it| &mut it.stress_feedback, |it| &mut it.stress_shapes, |it| &mut it.stress_tiering];
    for kind in kinds {
        let events = |seed| format!("{:?}", stressed(|it| *kind(it) = Some(seed)).events);
        assert!((0..8).map(events).collect::<BTreeSet<_>>().len() >= 4);
        assert_eq!(events(3), events(3));
    }
}

#[test]
fn false_feedback_deoptimizes_and_shape_stress_invalidates() {
    let count = |parts: &[&str], configure: &dyn Fn(&mut Options, u32)| -> usize {
        let traced = |seed| {
            stressed(|options| {
                options.trace_deopt = true;
                configure(options, seed);
            })
        };
        (0..12).map(|seed| traced(seed).count_traces(parts)).sum()
    };
    assert_eq!(count(&["deoptimizing f "], &|_, _| {}), 0);
    assert!(count(&["deoptimizing f "], &|it, seed| it.stress_feedback = Some(seed)) > 0);
    assert!(count(&["--stress-shapes"], &|it, seed| it.stress_shapes = Some(seed)) > 0);
}

#[test]
fn loops_and_caches_can_be_left_alone() {
    let traces = |parts: &[&str], use_osr, use_ic| {
        let run = stressed(|options| {
            (options.trace_opt, options.trace_ic) = (true, true);
            (options.use_osr, options.use_ic) = (use_osr, use_ic);
        });
        run.count_traces(parts)
    };
    assert!(traces(&["for the loop"], true, true) > 0 && traces(&["LoadIC"], true, true) > 0);
    assert_eq!((traces(&["for the loop"], false, true), traces(&["LoadIC"], true, false)), (0, 0));
}
