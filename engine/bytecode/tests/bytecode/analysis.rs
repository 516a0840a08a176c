//! Liveness and loops.

use birdstrike_bytecode::{Analysis, Offset, RegisterSet};

use crate::function;

fn members(set: &RegisterSet) -> Vec<u16> {
    set.iter().map(|register| register.0).collect()
}

#[test]
fn a_handler_keeps_the_old_value_of_a_destination_alive() {
    let caught = Analysis::new(&function("(f, x) => { try { x = f() } catch {} return x }"));
    assert_eq!(members(caught.live_in(Offset(0))), [4, 5]);
    let uncaught = Analysis::new(&function("(f, x) => { x = f(); return x }"));
    assert_eq!(members(uncaught.live_in(Offset(0))), [4]);
}

#[test]
fn liveness_reaches_inner_loops() {
    let analysis = Analysis::new(&function("(a, b, c) => { while (a) { c = 1; while (b) b-- } }"));
    let [outer, inner] = analysis.loops() else { panic!("two loops") };
    assert_eq!((members(&outer.assigned), outer.is_innermost), (vec![5, 6], false));
    assert_eq!((members(&inner.assigned), inner.is_innermost), (vec![5], true));
    assert_eq!(members(analysis.live_in(inner.end)), [4, 5]);
    assert_eq!(analysis.loop_at(inner.header).unwrap().end, inner.end);
}

#[test]
fn thousands_of_registers_are_tracked() {
    let names: Vec<_> = (0..3000).map(|index| format!("v{index}")).collect();
    let text = format!("({}) => {{ for (;;) v0 = {} }}", names.join(","), names[1..].join("+"));
    let analysis = Analysis::new(&function(&text));
    assert_eq!(members(analysis.live_in(analysis.loops()[0].end)), Vec::from_iter(5..3004));
}
