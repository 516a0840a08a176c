//! `BigInt`.

use birdstrike_base::builtin::Builtin;
use birdstrike_base::layout::Class;
use birdstrike_base::touch::TouchKind;
use birdstrike_runtime::{Call, Hint, Intrinsic, JsBigInt, JsResult, NativeSpec, Value, Vm};
use num_bigint::{BigInt, Sign};

use crate::declare::{ClassSpec, Member, known, method};
use crate::operations::{optional, to_index, unwrap_primitive};

pub static CLASS: ClassSpec = ClassSpec::new(
    NativeSpec::new("BigInt", 1, constructor).known_as(Builtin::BigIntConstructor),
    (Intrinsic::BigInt, Intrinsic::BigIntPrototype),
)
.statics(&[
    known("asIntN", 2, |vm, call| wrap(vm, call, true), Builtin::BigIntWrap { is_signed: true }),
    known("asUintN", 2, |vm, call| wrap(vm, call, false), Builtin::BigIntWrap { is_signed: false }),
])
.members(&[
    method("toLocaleString", 0, to_locale_string),
    method("toString", 0, to_string),
    method("valueOf", 0, |vm, call| this_bigint(vm, call).map(Value::from)),
    Member::Tag("BigInt"),
]);

fn constructor(vm: &mut Vm, call: Call) -> JsResult<Value> {
    if call.new_target.is_some() {
        return Err(vm.type_error("BigInt is not a constructor"));
    }
    let primitive = vm.to_primitive(call.argument(0), Hint::Number)?;
    match primitive.as_number() {
        Some(number) => vm.number_to_bigint(number),
        None => vm.to_bigint(primitive).map(Value::from),
    }
}

/// The value modulo a power of two.
fn wrap(vm: &mut Vm, call: Call, signed: bool) -> JsResult<Value> {
    let (bits, integer) = (to_index(vm, call.argument(0))?, vm.to_bigint(call.argument(1))?);
    if (1..=64).contains(&bits) {
        let (spare, top) = (64 - bits, integer.to_bits() << (64 - bits));
        return Ok(if signed {
            vm.small_bigint(top as i64 >> spare)
        } else {
            vm.small_bigint(top >> spare)
        });
    }
    let value = integer.value();
    if bits > value.bits() && (signed || value.sign() != Sign::Minus) {
        return Ok(integer.into());
    }
    vm.check_bigint_bits(bits)?;
    let modulus = BigInt::from(1) << bits;
    let low = &*value & (&modulus - 1u8);
    vm.new_bigint(if signed && bits > 0 && low.bit(bits - 1) { low - modulus } else { low })
}

fn this_bigint(vm: &mut Vm, call: Call) -> JsResult<JsBigInt> {
    let integer = unwrap_primitive(call.this, Class::BigIntWrapper).as_bigint();
    integer.ok_or_else(|| vm.not_a(call.this, "a BigInt"))
}

fn to_locale_string(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let integer = this_bigint(vm, call)?;
    vm.touch(TouchKind::Locale);
    vm.to_string(integer.into()).map(Value::from)
}

fn to_string(vm: &mut Vm, call: Call) -> JsResult<Value> {
    let integer = this_bigint(vm, call)?;
    let radix = optional(call, 0).map_or(Ok(10.0), |radix| vm.to_integer(radix))?;
    if !(2.0..=36.0).contains(&radix) {
        return Err(vm.range_error("The radix must be from 2 to 36"));
    }
    Ok(vm.string(&integer.value().to_str_radix(radix as u32)).into())
}
