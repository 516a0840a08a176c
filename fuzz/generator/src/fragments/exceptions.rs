//! `try`, `catch` and `finally`. Generated code throws only numbers, and never reads an error.

use super::control::{exit, rarely};
use super::loops;
use super::variables::{assignment, mutable_number};
use crate::builder::Builder;
use crate::expr::Ty;

fn maybe_throw(b: &mut Builder) {
    // A handler is compiled only once one has run.
    let test = if b.choose.percent(30) {
        b.leaf(Ty::Bool).to_string()
    } else {
        format!("({})", rarely(b))
    };
    match b.choose.below(6) {
        0 => emit!(b, "void ({test} ? null : o0).a;"),
        1 => emit!(b, "({test} ? undefined : Math.abs)(1);"),
        2 => emit!(b, "[1].forEach(() => {{ if ({test}) throw 1; }});"),
        3 => emit!(b, "(() => {{ if ({test}) throw 2; }})();"),
        _ => emit!(b, "if ({test}) throw {} - 1;", b.leaf(Ty::Num)),
    }
}

/// Assigns on both sides of a throw, so the handler must see each variable as it then was.
pub fn attempt(b: &mut Builder) -> Option<()> {
    b.may_nest()?;
    b.write("try {");
    b.block_after(|b| {
        // Any call may throw, as far as the optimizer knows.
        if b.choose.percent(60) {
            emit!(b, "seen.push(Number({}));", b.varying());
        }
        for _ in 0..b.choose.pick(&[1, 1, 2]) {
            assignment(b);
            maybe_throw(b);
        }
    });
    b.write("} catch (e) {");
    let witness = mutable_number(b).map_or("0".to_owned(), |v| v.name);
    emit!(b, "seen.push(e instanceof Error ? e.name : e, {witness});");
    if b.choose.percent(30) {
        b.write("} finally {");
        assignment(b);
    }
    b.write("}");
    Some(())
}

/// Leaves a `try` in several ways, each of which `finally` must resume or override.
fn across_finally(b: &mut Builder) {
    b.write("try {");
    for _ in 0..b.choose.between(1, 2) {
        if let Some(exit) = exit(b) {
            emit!(b, "if ({}) {exit}", rarely(b));
        }
    }
    if b.choose.percent(15) {
        maybe_throw(b);
    }
    assignment(b);
    b.write("} finally {");
    assignment(b);
    if b.choose.percent(25)
        && let Some(exit) = exit(b)
    {
        emit!(b, "if ({}) {exit}", rarely(b));
    }
    b.write("}");
}

pub fn finally_in_loop(b: &mut Builder) -> Option<()> {
    b.may_nest()?;
    if !b.frame.loops.is_empty() || b.choose.percent(25) {
        across_finally(b);
        return Some(());
    }
    loops::short(b, |b| {
        across_finally(b);
        assignment(b);
    })
}
