//! `Math`.

mod sum;

use std::f64::consts;

use birdstrike_base::builtin::Builtin;
use birdstrike_base::number::{self, MathFunction};
use birdstrike_base::touch::TouchKind;
use birdstrike_runtime::{Call, JsResult, Object, Value, Vm};

use crate::declare::{self, Member, known, method};

static MEMBERS: &[Member] = &[
    Member::Constant("E", consts::E),
    Member::Constant("LN10", consts::LN_10),
    Member::Constant("LN2", consts::LN_2),
    Member::Constant("LOG10E", consts::LOG10_E),
    Member::Constant("LOG2E", consts::LOG2_E),
    Member::Constant("PI", consts::PI),
    Member::Constant("SQRT1_2", consts::FRAC_1_SQRT_2),
    Member::Constant("SQRT2", consts::SQRT_2),
    method("atan2", 2, atan2),
    method("f16round", 1, |vm, call| Ok(f16_round(vm.to_number(call.argument(0))?).into())),
    method("hypot", 2, hypot),
    known("imul", 2, imul, Builtin::MathImul),
    known("max", 2, |vm, call| fold(vm, call, f64::NEG_INFINITY, number::max), Builtin::MathMax),
    known("min", 2, |vm, call| fold(vm, call, f64::INFINITY, number::min), Builtin::MathMin),
    known("pow", 2, pow, Builtin::MathPow),
    method("random", 0, |vm, _| Ok(vm.random.draw().into())),
    method("sumPrecise", 1, sum::sum_precise),
    Member::Tag("Math"),
];

static UNARY_MEMBERS: [Member; MathFunction::ALL.len()] = {
    let mut members = [const { method("", 1, unary) }; MathFunction::ALL.len()];
    let mut index = 0;
    while index < members.len() {
        let function = MathFunction::ALL[index];
        members[index] = known(function.name(), 1, unary, Builtin::Math(function));
        index += 1;
    }
    members
};

pub fn new_namespace(vm: &mut Vm) -> Object {
    let math = declare::new_namespace(vm, MEMBERS);
    declare::add_members(vm, math, &UNARY_MEMBERS);
    math
}

fn unary(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let Some(Builtin::Math(function)) = call.callee.native_spec().and_then(|spec| spec.builtin)
    else {
        unreachable!("only the functions of one argument call this");
    };
    let x = vm.to_number(call.argument(0))?;
    if !vm.has_touched(TouchKind::InexactMath) && !function.is_exact_at(x) {
        vm.touch(TouchKind::InexactMath);
    }
    Ok(function.apply(x).into())
}

fn atan2(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (y, x) = (vm.to_number(call.argument(0))?, vm.to_number(call.argument(1))?);
    let angle = libm::atan2(y, x);
    if !(angle.is_nan() || (angle == 0.0 && (y == 0.0 || x.is_infinite()))) {
        vm.touch(TouchKind::InexactMath);
    }
    Ok(angle.into())
}

/// The nearest number that 16 bits can hold, with ties to even.
pub fn f16_round(x: f64) -> f64 {
    const MAX: f64 = 65504.0;
    if !x.is_finite() {
        return x;
    }
    let spacing = 2f64.powi(libm::ilogb(x).max(-14) - 10);
    let rounded = (x / spacing).round_ties_even() * spacing;
    if rounded.abs() > MAX { f64::INFINITY.copysign(x) } else { rounded }
}

fn hypot(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let terms: Vec<f64> =
        call.arguments.iter().map(|&x| vm.to_number(x)).collect::<JsResult<_>>()?;
    if terms.iter().any(|x| x.is_infinite()) {
        return Ok(f64::INFINITY.into());
    }
    if terms.iter().any(|x| x.is_nan()) {
        return Ok(f64::NAN.into());
    }
    if terms.iter().filter(|&&x| x != 0.0).count() > 1 {
        vm.touch(TouchKind::InexactMath);
    }
    Ok(number::hypot(&terms).into())
}

fn imul(vm: &mut Vm, call: Call) -> JsResult<Value> {
    Ok(vm.to_int32(call.argument(0))?.wrapping_mul(vm.to_int32(call.argument(1))?).into())
}

fn fold(vm: &mut Vm, call: Call, start: f64, combine: fn(f64, f64) -> f64) -> JsResult<Value> {
    call.arguments
        .iter()
        .try_fold(start, |result, &x| Ok(combine(result, vm.to_number(x)?)))
        .map(Value::from)
}

fn pow(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let (base, exponent) = (vm.to_number(call.argument(0))?, vm.to_number(call.argument(1))?);
    Ok(vm.pow(base, exponent).into())
}
