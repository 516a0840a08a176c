//! Properties, prototypes and receivers of one or many shapes.

use super::variables::{bind, update};
use crate::builder::{Body, Builder, Role};
use crate::churn::Assumption;
use crate::expr::{Expr, Text, Ty};
use crate::features::Feature;

/// Leaves get no instances: a constructor or method that reached one could recurse.
fn has_instances(b: &Builder) -> bool {
    b.has(Feature::Prototypes) && b.frame.body != Body::Leaf
}

pub fn construction(b: &mut Builder) -> Option<Expr> {
    has_instances(b).then(|| {
        b.assumptions.push(Assumption::Construction);
        atom!(
            "new C{}({}, {})",
            b.choose.below(2),
            b.storable(Ty::Int).bare,
            b.storable(Ty::Num).bare
        )
    })
}

fn instance(b: &mut Builder) -> Option<Expr> {
    has_instances(b).then_some(())?;
    match b.choose.below(8) {
        0 | 1 => Some(atom!("shapes[({} & 7) % shapes.length]", b.varying())),
        2 => construction(b),
        _ => Some(b.variable(|v| v.ty == Ty::Instance)?.read()),
    }
}

pub fn object(b: &mut Builder) -> Expr {
    let named = |b: &mut Builder| {
        b.variable(|v| v.ty.fits(Ty::Object)).expect("o0 is always declared").read()
    };
    match b.choose.below(10) {
        0 => instance(b).unwrap_or_else(|| named(b)),
        1 => compound!("{} ? {} : {}", b.leaf(Ty::Bool), named(b), named(b)),
        _ => named(b),
    }
}

pub fn member(b: &mut Builder, object: &Expr, key: &'static str) -> Expr {
    b.assumptions.push(Assumption::Property(key));
    atom!("{}.{key}", object.base()).loaded()
}

/// The own field that holds this type.
pub fn field(b: &mut Builder, object: &Expr, ty: Ty) -> Expr {
    if b.choose.percent(8) {
        return atom!("{}[{} ? \"a\" : \"b\"]", object.base(), b.leaf(Ty::Bool)).loaded();
    }
    member(b, object, if ty == Ty::Int { "a" } else { "b" })
}

pub fn load(b: &mut Builder, ty: Ty) -> Option<Expr> {
    let object = object(b);
    Some(match b.choose.below(12) {
        0 | 1 => Expr::binary(&member(b, &object, "d"), "??", &b.leaf(ty)),
        2 => compound!("({} ? {object} : null)?.a ?? 0", b.leaf(Ty::Bool)).loaded(),
        _ => field(b, &object, ty),
    })
}

pub fn inherited(b: &mut Builder, ty: Ty) -> Option<Expr> {
    b.afford(6)?;
    let receiver = instance(b)?;
    Some(match b.choose.below(8) {
        0..=2 => member(b, &receiver, "c"),
        3 => member(b, &receiver, "p").with_text(Text::Joined),
        4 => field(b, &receiver, ty),
        _ => atom!("{}({})", member(b, &receiver, "m"), b.storable(Ty::Int).bare)
            .with_text(Text::Joined),
    })
}

pub fn test(b: &mut Builder, _: Ty) -> Option<Expr> {
    let (object, key) = (object(b), b.choose.pick(&["a", "c", "d"]));
    b.assumptions.push(Assumption::Property(key));
    Some(match b.choose.below(4) {
        0 => Expr::binary(&object, "===", &self::object(b)),
        1 => atom!("{}.hasOwnProperty(\"{key}\")", object.base()),
        _ => compound!("\"{key}\" in {object}"),
    })
}

pub fn instance_test(b: &mut Builder, _: Ty) -> Option<Expr> {
    has_instances(b).then_some(())?;
    b.assumptions.push(Assumption::Construction);
    let value = if b.choose.percent(75) { object(b) } else { b.leaf(Ty::Any) };
    Some(compound!(
        "{value} instanceof {}",
        b.choose.pick(&["C0", "C0", "C1", "C1", "Object", "Array"])
    ))
}

pub fn store(b: &mut Builder) -> Option<()> {
    let (object, ty) = (object(b), b.number_type());
    let place = match b.choose.below(10) {
        0 => member(b, &object, "c"),
        1 | 2 => member(b, &object, "d"),
        3 if b.choose.percent(40) => {
            emit!(b, "{}.length = {} & 7;", object.base(), b.varying());
            bind(b, Ty::Int, &atom!("{}.length", object.base()).loaded());
            return Some(());
        }
        _ => field(b, &object, ty),
    };
    if b.choose.percent(6) {
        emit!(b, "if ({}) delete {}.d;", b.leaf(Ty::Bool).bare, object.base());
    }
    if let Some(&Assumption::Property(key)) = b.assumptions.last() {
        b.assumptions.push(Assumption::Writable(key));
    }
    update(b, &place.bare, ty);
    if b.choose.percent(50) {
        bind(b, ty, &place);
    }
    Some(())
}

/// A few loads whose caches churn can outdate: own, inherited and absent properties, and tests.
pub fn lookups(b: &mut Builder) -> Option<()> {
    for _ in 0..2 {
        let ty = b.number_type();
        let lookup =
            b.choose.pick(&[inherited, inherited, inherited, load, load, absent, instance_test]);
        let value = lookup(b, ty).or_else(|| absent(b, ty))?;
        bind(b, Ty::Any, &value);
    }
    Some(())
}

/// One site of each kind on one object, with nothing between them that could fail a check.
pub fn accesses(b: &mut Builder) {
    let wanted = if has_instances(b) && b.choose.percent(80) { Ty::Instance } else { Ty::Object };
    let object = b.variable(|v| v.is_global && v.ty.fits(wanted)).expect("it is declared").read();
    for key in [b.choose.pick(&["a", "b"]), "c", "d"] {
        let place = member(b, &object, key);
        if b.choose.percent(if key == "c" || key == "d" { 15 } else { 70 }) {
            b.assumptions.push(Assumption::Writable(key));
            emit!(b, "{place} = {};", b.varying());
        }
        let is_test = b.choose.percent(15);
        bind(b, Ty::Any, &if is_test { compound!("\"{key}\" in {object}") } else { place });
    }
    if b.choose.percent(30) && !b.has(Feature::Proxies) {
        emit!(b, "for (const key in {object}) seen.push(key);");
    }
    if b.choose.percent(40) {
        b.in_dialect(|b| _ = super::arrays::lookups(b));
    }
}

fn absent(b: &mut Builder, _: Ty) -> Option<Expr> {
    let object = object(b);
    Some(member(b, &object, "d"))
}

/// An assignment through a setter, whose value is the right-hand side and not the setter's result.
pub fn setter(b: &mut Builder) -> Option<()> {
    let receiver = instance(b)?;
    let assignment =
        compound!("{} = {}", member(b, &receiver, "p"), b.storable(Ty::Int).bare).loaded();
    bind(b, Ty::Int, &assignment);
    Some(())
}

pub fn alias(b: &mut Builder) -> Option<()> {
    let object = object(b);
    bind(b, Ty::Object, &object);
    Some(())
}

/// The order of keys is open if the object changes meanwhile, so a body that could change anything
/// walks an object that nothing else can reach.
pub fn for_in(b: &mut Builder) -> Option<()> {
    let key = b.fresh("key");
    // It is open over a proxy too, which any shared object may come to be.
    (!b.has(Feature::Proxies)).then_some(())?;
    if b.may_nest().is_none() || b.choose.percent(60) {
        emit!(b, "for (const {key} in {}) seen.push({key});", object(b).bare);
        return Some(());
    }
    b.afford(20)?;
    emit!(b, "for (const {key} in {{ b: 0, a: 0, 1: 0 }}) {{");
    super::loops::body(b, 3, None, |b| {
        emit!(b, "seen.push({}[{key}]);", object(b).base());
        b.declare(&key, Ty::Str, Role::Constant, Text::Bounded);
    });
    Some(())
}
