//! The helpers that every program starts with, and the nodes that use them.
//!
//! They are written in ES5, and their names start with `$`, so that a user's program can get them
//! too. The text has no comments, since it is printed with every program:
//!
//! - `$show` describes a value. Of an object it gives the prototype, the keys in their order with
//!   their attributes, what its internal slots hold, and `#N` if the line has shown it before. It
//!   leaves out what engines may differ on: an error's text, the keys of builtins, and whether the
//!   elements of a typed array are configurable, which ES2021 changed.
//! - `$report` prints one line: all that was pushed to `$seen`, and then its arguments.
//! - `$each` calls a function on the product of three lists. It goes along the diagonals, so that
//!   the first calls already differ in every argument.
//! - `$vary` calls it on the first values of three lists, with each later value in turn.
//! - `$unchain` pushes the values of a [`LOG`] to `$seen`.
//! - `$tick` is a side effect that shows, and runs the action that is due. It goes through
//!   `Reflect.apply`, which the optimizer does not look into: a plain call that has never run
//!   would be a deopt, and leave optimized code just before the action.

use birdstrike_syntax::ast::{Expr, Function, Stmt, array, name, number, prefix};

pub const TEXT: &str = include_str!("prelude.js");

/// More helpers, for the programs that call [`misuse`]:
///
/// - `$spy` stands in for a value, and tells `$seen` of each conversion and each trap.
/// - `$try` calls a builtin on fresh operands. The one at `at` gives way to `odd`, and those from
///   `firstSpy` on to spies. The operands come to harm when a spy is used for the `due`th time.
/// - `$misuse` tries each odd value in each place, and then as an argument the receiver, one of its
///   elements, its length, and the operand before. Then it makes a plain call, one with only spies,
///   two with harm in the middle, and one after harm.
const MISUSE_TEXT: &str = include_str!("misuse.js");

/// The helper of [`import_in_turn`]. How many jobs an import takes is up to the host, so it lets all
/// others end before it prints.
const MODULES_TEXT: &str = include_str!("modules.js");

/// `$clock` prints a line in each of the next jobs, which shows how many jobs other code takes.
const CLOCK_TEXT: &str = include_str!("clock.js");

/// For an engine that lacks this edition, keeps what the edition changed out of every line. It is no
/// fault of an ES5 engine that its functions have no names.
pub const BEFORE_EDITION: [(u16, &str); 3] = [
    // `JSON.stringify` escapes a lone surrogate.
    (2019, "$quote = function $inQuotes(text) { return '\"' + text + '\"'; };\n"),
    // A match has `groups`.
    (
        2018,
        "var $anyOwn = $own; \
         $own = function $knownOwn(v, key) { return key === \"groups\" ? undefined : $anyOwn(v, key); };\n",
    ),
    (
        2015,
        "var $showAll = $show; \
         $show = function $showOld(v) { return typeof v === \"function\" ? \"function\" : $showAll(v); };\n",
    ),
];

/// The helpers that only some programs have, each with the call that needs it.
pub const OPTIONAL: [(&str, &str); 4] = [
    ("$misuse(", MISUSE_TEXT),
    ("$spy(", MISUSE_TEXT),
    ("$import(", MODULES_TEXT),
    ("$clock(", CLOCK_TEXT),
];

/// The functions that are there only to print and count.
pub const HELPERS: &[&str] = &[
    "$step",
    "$tick",
    "$show",
    "$inspect",
    "$slots",
    "$entry",
    "$rejected",
    "$report",
    "$each",
    "$vary",
    "$unchain",
    "$spy",
    "$trap",
    "$try",
    "$misuse",
    "$odd",
    "$clock",
    "$import",
    "$url",
    OPERANDS,
];
/// The name of the functions that make a builtin's operands, or pass them on.
const OPERANDS: &str = "$operands";

pub fn observe(values: impl IntoIterator<Item = Expr>) -> Expr {
    name("$seen").method("push", values)
}

/// The variable in which a subject chains arrays of values, each with the one before as its first.
pub const LOG: &str = "log";

pub fn observe_log() -> Expr {
    apply(name("$unchain"), name("null"), array([name(LOG)]))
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

/// `results` knows the three values as `x`, `y` and `z`.
pub fn each_uncompiled(results: Expr, lists: [Vec<Expr>; 3]) -> Expr {
    let function = Function::new(&["x", "y", "z"], vec![Stmt::Return(results)]);
    each(Function { name: Some(OPERANDS.to_owned()), ..function }.into(), lists)
}

pub fn vary(function: Expr, lists: [Vec<Expr>; 3]) -> Expr {
    name("$vary").call([function].into_iter().chain(lists.map(array)))
}

/// Calls each of the functions once.
pub fn in_turn(functions: Vec<Expr>) -> Expr {
    each(name("$apply"), [functions, vec![name("null")], vec![array([])]])
}

/// `operands` are the receiver and the arguments. `harm` is a function of the first two.
pub fn misuse(builtin: Expr, operands: Vec<Expr>, harm: Function, odd: Vec<Expr>) -> Expr {
    let body = vec![Stmt::Return(array(operands))];
    let make = Function { name: Some(OPERANDS.to_owned()), ..Function::new(&[], body) };
    name("$misuse").call([builtin, make.into(), harm.into(), array(odd)])
}

/// `texts` are modules, in which the specifier `#N` stands for an earlier one. `order` says which
/// to import.
pub fn import_in_turn(texts: Vec<Expr>, order: Vec<Expr>) -> Expr {
    prefix("await", name("$import").call([array(texts), array(order)]))
}

pub fn clock() -> Expr {
    name("$clock").call([number(10)])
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
