//! The helpers that every program starts with, and the nodes that use them.
//!
//! They are written in ES5, and their names start with `$`, so that a user's program can get them
//! too. The text has no comments, since it is printed with every program:
//!
//! - `$show` describes a value. Of an object it gives the prototype, the keys in their order with
//!   their attributes, what its internal slots hold, and `#N` if the line has shown it before. It
//!   leaves out what engines may differ on: an error's text, and the keys of builtins.
//! - `$report` prints one line: all that was pushed to `$seen`, and then its arguments.
//! - `$each` calls a function on the product of three lists. It goes along the diagonals, so that
//!   the first calls already differ in every argument.
//! - `$tick` is a side effect that shows, and runs the action that is due. It goes through
//!   `Reflect.apply`, which the optimizer does not look into: a plain call that has never run
//!   would be a deopt, and leave optimized code just before the action.

use birdstrike_syntax::ast::{Expr, Function, Stmt, array, name, number};

pub const TEXT: &str = include_str!("prelude.js");

/// The functions that are there only to print and count.
pub const HELPERS: &[&str] =
    &["$step", "$tick", "$show", "$inspect", "$slots", "$entry", "$rejected", "$report", "$each"];

pub fn observe(values: impl IntoIterator<Item = Expr>) -> Expr {
    name("$seen").method("push", values)
}

pub fn report(values: impl IntoIterator<Item = Expr>) -> Expr {
    name("$report").call([array(values)])
}

/// Reports what a call returns.
pub fn report_results(call: Expr) -> Expr {
    name("$report").call([call])
}

pub fn each(function: Expr, lists: [Vec<Expr>; 3]) -> Expr {
    name("$each").call([function].into_iter().chain(lists.map(array)))
}

/// A store that changes nothing else. A deopt goes back to the last effect and computes all since
/// again, so only after one does it have to rebuild the values so far.
pub fn checkpoint() -> Expr {
    name("$mark").dot("n").assign(number(1))
}

pub fn tick() -> Expr {
    name("$tick").call([])
}

/// Calls a function by a way that no program changes.
pub fn apply(function: Expr, receiver: Expr, arguments: Expr) -> Expr {
    name("$apply").call([function, receiver, arguments])
}

/// Makes the `delay`th tick from now run these statements.
pub fn schedule(delay: i32, action: Vec<Stmt>) -> Expr {
    let due = name("$ticks").op("+", number(delay));
    name("$actions").at(due).assign(Function::new(&[], action).into())
}

/// Runs statements, and observes what they throw.
pub fn guarded(body: Vec<Stmt>) -> Stmt {
    let handler = Some((Some(name("e")), vec![observe([name("e")]).into()]));
    Stmt::Try { body, handler, finalizer: None }
}
