//! Arrays and typed arrays. No store or push makes an array longer than [`MAX_LENGTH`].

use super::ranges;
use super::variables::{bind, update};
use crate::builder::{Builder, Role};
use crate::churn::Assumption;
use crate::expr::{Expr, Text, Ty};
use crate::literals::{self, list, number};

const MAX_LENGTH: usize = 16;

pub fn array(b: &mut Builder) -> Option<String> {
    Some(b.variable(|v| v.ty == Ty::Array)?.name)
}

/// An index below [`MAX_LENGTH`], mostly in bounds.
pub fn small_index(b: &mut Builder) -> Expr {
    match b.variable(|v| v.role == Role::Index) {
        Some(counter) if b.choose.percent(60) => counter.read(),
        _ if b.choose.percent(40) => number(b.choose.below(4)),
        _ => compound!("{} & {}", b.varying(), b.choose.pick(&[1, 3, 3, 3, 7])),
    }
}

/// Any index, often just out of bounds.
pub fn load_index(b: &mut Builder) -> Expr {
    match b.choose.below(10) {
        0 => b.varying(),
        1 => ranges::index(b),
        2 | 3 => compound!("{} {}", small_index(b), b.choose.pick(&["+ 1", "- 1", "+ 2"])),
        _ => small_index(b),
    }
}

/// Keeps a missing element from turning everything after it into NaN, some of the time.
fn or_default(b: &mut Builder, element: Expr) -> Expr {
    if b.choose.percent(35) { Expr::binary(&element, "??", &number(-1)) } else { element }
}

pub fn load(b: &mut Builder, _: Ty) -> Option<Expr> {
    let array = array(b)?;
    let index =
        if b.choose.percent(8) { format!("{array}.length - 1") } else { load_index(b).bare };
    Some(or_default(b, atom!("{array}[{index}]").loaded()))
}

pub fn measure(b: &mut Builder, _: Ty) -> Option<Expr> {
    let array = b.variable(|v| matches!(v.ty, Ty::Array | Ty::TypedArray))?.name;
    Some(match b.choose.below(6) {
        0 => atom!("{array}.indexOf({})", b.leaf(Ty::Num).bare),
        1 => Expr::prefix("+", &atom!("{array}.includes({})", b.leaf(Ty::Any).bare)),
        2 => Expr::prefix("+", &compound!("{} in Object({array})", small_index(b))),
        _ => atom!("{array}.length"),
    })
}

pub fn store(b: &mut Builder) -> Option<()> {
    let place = format!("{}[{}]", array(b)?, small_index(b).bare);
    let ty = b.number_type();
    update(b, &place, ty);
    Some(())
}

pub fn resize(b: &mut Builder) -> Option<()> {
    let (array, ty) = (array(b)?, b.number_type());
    match b.choose.below(9) {
        0..=2 => emit!(
            b,
            "if ({array}.length < {}) {array}.push({});",
            MAX_LENGTH / 2,
            b.storable(ty).bare
        ),
        3 => emit!(
            b,
            "if ({array}.length < {}) {array}[{array}.length] = {};",
            MAX_LENGTH / 2,
            b.storable(ty).bare
        ),
        4 => {
            emit!(b, "if ({}) {array}.length = {};", b.leaf(Ty::Bool).bare, b.choose.between(2, 6))
        }
        5 => emit!(b, "if ({}) delete {array}[{}];", b.leaf(Ty::Bool).bare, small_index(b).bare),
        _ => {
            let method = b.choose.pick(&["pop", "pop", "pop", "shift"]);
            // `tick` needs `shift` itself.
            if method == "pop" {
                b.assumptions.push(Assumption::Builtin("Array.prototype.pop".to_owned()));
            }
            let element = bind(b, Ty::Int, &atom!("{array}.{method}()").loaded());
            if b.choose.percent(75) {
                emit!(b, "if ({array}.length < {}) {array}.push({element} ?? 1);", MAX_LENGTH / 2);
            }
        }
    }
    Some(())
}

pub fn local(b: &mut Builder) -> Option<()> {
    let ty = b.number_type();
    let value = match b.choose.below(6) {
        0 => atom!("new Array({})", b.choose.between(2, 6)),
        1 => atom!("{}.slice()", array(b)?),
        2 => compound!("{} ? {} : {}", b.leaf(Ty::Bool), array(b)?, array(b)?),
        3 => literals::array(b),
        _ => atom!("[{}]", list(b, 4, |b| b.storable(ty))),
    };
    let name = bind(b, Ty::Array, &value);
    let place = format!("{name}[{}]", small_index(b).bare);
    update(b, &place, ty);
    let element = atom!("{name}[{}]", load_index(b).bare).loaded();
    bind(b, Ty::Num, &element);
    Some(())
}

pub fn typed_load(b: &mut Builder, _: Ty) -> Option<Expr> {
    let element =
        atom!("{}[{}]", b.variable(|v| v.ty == Ty::TypedArray)?.name, load_index(b).bare).loaded();
    Some(or_default(b, element))
}

pub fn typed_store(b: &mut Builder) -> Option<()> {
    let array = b.variable(|v| v.ty == Ty::TypedArray)?.name;
    let index =
        if b.choose.percent(20) { compound!("{} | 0", load_index(b)) } else { small_index(b) };
    emit!(
        b,
        "{array}[{}] {} {};",
        index.bare,
        b.choose.pick(&["=", "=", "=", "+=", "^="]),
        if b.choose.percent(50) { b.operand(Ty::Num).bare } else { b.number().bare }
    );
    if b.choose.percent(60) {
        bind(b, Ty::Num, &atom!("{array}[{}]", index.bare).loaded());
    }
    Some(())
}

/// Elements as they are, so that a hole or a read past the end shows.
pub fn lookups(b: &mut Builder) -> Option<()> {
    let array = b.variable(|v| matches!(v.ty, Ty::Array | Ty::TypedArray))?.name;
    for _ in 0..2 {
        let index = if b.choose.percent(35) {
            b.assumptions.push(Assumption::AbsentElement);
            number(b.choose.between(6, 9))
        } else {
            load_index(b)
        };
        let element = atom!("{array}[{}]", index.bare).loaded();
        match b.choose.below(6) {
            0 => bind(b, Ty::Bool, &compound!("{element} === undefined")),
            1 => bind(b, Ty::Num, &compound!("{element} - 1")),
            _ => bind(b, Ty::Num, &element),
        };
    }
    Some(())
}

/// Uses a short array on both sides of a store that makes it move to larger or wider storage.
pub fn growth(b: &mut Builder) -> Option<()> {
    let (length, ty) = (b.choose.between(1, 4), b.number_type());
    let copy = b.choose.pick(&["", ".slice()", ".slice()"]);
    let elements = list(b, length, |b| literals::tame(b, ty));
    let name = bind(b, Ty::Array, &atom!("[{elements}]{copy}"));
    bind(b, ty, &atom!("{name}[0]").loaded());
    for _ in 0..b.choose.between(1, 2) {
        let value = if b.choose.percent(75) { b.leaf(ty) } else { b.leaf(Ty::Any) };
        let value = b.limit(value, ty, Text::Bounded).bare;
        match b.choose.below(4) {
            0 => emit!(b, "{name}.push({value});"),
            1 => emit!(b, "{name}[{} & 7] = {value};", b.varying()),
            _ => emit!(b, "{name}[{name}.length] = {value};"),
        }
    }
    emit!(b, "{name}[0] = {};", b.leaf(Ty::Int).bare);
    emit!(b, "seen.push({name}[{length}], {name}.length, {name}.at(0), {name}.at(-1));");
    Some(())
}
