//! Strings.

use super::arrays::load_index;
use super::conditions::COMPARISONS;
use super::variables::bind;
use crate::builder::Builder;
use crate::churn::Assumption;
use crate::expr::{Expr, Text, Ty};
use crate::literals::{boundary, number, tame};

pub fn measure(b: &mut Builder, _: Ty) -> Option<Expr> {
    let string = b.expr(Ty::Str).base();
    Some(match b.choose.below(6) {
        0 | 1 => atom!("{string}.length"),
        2 => atom!("String({string}).indexOf({})", b.leaf(Ty::Str)),
        _ => {
            b.assumptions.push(Assumption::Builtin("String.prototype.charCodeAt".to_owned()));
            let code = atom!("{string}.charCodeAt({})", load_index(b).bare).loaded();
            if b.choose.percent(50) { compound!("{code} | 0") } else { code }
        }
    })
}

pub fn comparison(b: &mut Builder, _: Ty) -> Option<Expr> {
    Some(Expr::binary(&b.expr(Ty::Str), b.choose.pick(COMPARISONS), &b.expr(Ty::Str)))
}

pub fn concatenation(b: &mut Builder, _: Ty) -> Option<Expr> {
    let ty = b.choose.pick(&[Ty::Str, Ty::Str, Ty::Int, Ty::Num, Ty::Any]);
    let (string, other) = (b.expr(Ty::Str), b.leaf(ty));
    Some(match b.choose.below(4) {
        0 => atom!("`${{{}}}:${{{}}}`", string.bare, other.bare).with_text(Text::Joined),
        1 => Expr::binary(&other, "+", &string),
        _ => Expr::binary(&string, "+", &other),
    })
}

pub fn part(b: &mut Builder, _: Ty) -> Option<Expr> {
    let string = b.leaf(Ty::Str);
    let part = match b.choose.below(7) {
        0 | 1 => compound!("{}[{}] ?? \"\"", string.base(), load_index(b).bare),
        2 => atom!("{}.charAt({})", string.base(), load_index(b).bare),
        3 => atom!(
            "{}.{}({}, {})",
            string.base(),
            b.choose.pick(&["slice", "substring"]),
            b.leaf(Ty::Int),
            b.leaf(Ty::Int)
        ),
        4 => atom!("String.fromCharCode({} & 511 | 64)", b.expr(Ty::Int)),
        5 => compound!("typeof {}", b.expr(Ty::Any)),
        _ => atom!("String({})", b.leaf(Ty::Num).bare).with_text(Text::Joined),
    };
    let text = part.text.max(string.text).max(Text::Bounded);
    Some(part.with_text(text))
}

/// Code units that go in and out of strings of either width, and equal strings made in two ways.
pub fn probe(b: &mut Builder) -> Option<()> {
    let string = match b.choose.below(3) {
        0 => atom!("String.fromCharCode({})", b.varying()).loaded(),
        1 => concatenation(b, Ty::Str)?,
        _ => compound!("{} ? {} : {}", b.leaf(Ty::Bool), boundary(b, Ty::Str), tame(b, Ty::Str))
            .loaded(),
    };
    // It is not printed, since it may be half of a surrogate pair.
    let name = b.fresh("v");
    emit!(b, "const {name} = {};", string.bare);
    for _ in 0..2 {
        let index = if b.choose.percent(50) { number(0) } else { load_index(b) };
        let (ty, value) = match b.choose.below(6) {
            0 => (
                Ty::Bool,
                Expr::binary(&atom!("{name}"), b.choose.pick(COMPARISONS), &b.leaf(Ty::Str)),
            ),
            1 => (Ty::Bool, compound!("{name} === [{name}, \"\"].join(\"\")")),
            2 => (Ty::Int, compound!("{name} ? {name}.length : -1")),
            3 => (
                Ty::Bool,
                compound!(
                    "{name}.charCodeAt({}) > {}",
                    index.bare,
                    b.choose.pick(&[127, 255, 32767])
                ),
            ),
            _ => (Ty::Int, atom!("{name}.charCodeAt({})", index.bare).loaded()),
        };
        bind(b, ty, &value);
    }
    Some(())
}
