//! The types of operations on numbers. Rounding is monotonic, so bounds that are computed in
//! doubles hold for results that are.

use birdstrike_base::number::{self, MathFunction};
use birdstrike_bytecode::BinaryOp;

use super::outcomes;
use crate::ir::{Condition, Type};
use crate::lowering::is_bitwise;

const INFINITY: f64 = f64::INFINITY;

pub(super) fn widen(old: Type, new: Type) -> Type {
    const LIMITS: [f64; 4] = [0.0, 2_147_483_647.0, 4_294_967_295.0, INFINITY];
    const NEGATIVE_LIMITS: [f64; 4] = [0.0, -1.0, -2_147_483_648.0, -INFINITY];
    if !old.has_ordinary() || !new.has_ordinary() {
        return new;
    }
    let min = NEGATIVE_LIMITS
        .into_iter()
        .find(|&limit| limit <= new.min())
        .filter(|_| new.min() < old.min());
    let max =
        LIMITS.into_iter().find(|&limit| limit >= new.max()).filter(|_| new.max() > old.max());
    new.union(Type::range(min.unwrap_or(new.min()), max.unwrap_or(new.max()), new.has_fractions()))
}

/// The ordinary numbers of a type, with -0 counted as 0.
fn magnitudes(value: Type) -> Type {
    value.intersect(Type::ORDINARY).union_if(Type::ZERO, value.maybe(Type::MINUS_ZERO))
}

pub(super) fn with_either_zero(value: Type) -> Type {
    value.union_if(Type::ZERO.union(Type::MINUS_ZERO), may_be_zero(value))
}

fn may_be_zero(value: Type) -> bool {
    magnitudes(value).maybe(Type::ZERO)
}

fn may_be_infinite(value: Type) -> bool {
    value.min() == -INFINITY || value.max() == INFINITY
}

fn may_be_negative(value: Type) -> bool {
    value.min() < 0.0 || value.maybe(Type::MINUS_ZERO)
}

fn signs_may_differ(left: Type, right: Type) -> bool {
    (may_be_negative(left) && right.max() >= 0.0) || (may_be_negative(right) && left.max() >= 0.0)
}

/// The range that holds the operation's results at the corners of two ranges.
fn corners(
    left: Type,
    right: Type,
    has_fractions: bool,
    operation: impl Fn(f64, f64) -> f64,
) -> Type {
    let (left, right) = (magnitudes(left), magnitudes(right));
    if left.is_none() || right.is_none() {
        return Type::NONE;
    }
    let results =
        [left.min(), left.max()].map(|a| [right.min(), right.max()].map(|b| operation(a, b)));
    let results = results.as_flattened().iter().copied();
    if results.clone().any(f64::is_nan) {
        return Type::range(-INFINITY, INFINITY, has_fractions);
    }
    Type::range(
        results.clone().fold(INFINITY, f64::min),
        results.fold(-INFINITY, f64::max),
        has_fractions,
    )
}

pub(crate) fn binary(op: BinaryOp, left: Type, right: Type) -> Type {
    if left.is_none() || right.is_none() {
        return Type::NONE;
    }
    if let Some((left, right)) = left.as_number().zip(right.as_number()) {
        return Type::number(op.on_numbers(left, right));
    }
    if is_bitwise(op) {
        return bitwise(op, to_int32(left), to_int32(right));
    }
    let has_fractions = left.has_fractions() || right.has_fractions();
    let minus_zeros = [left, right].map(|operand| operand.maybe(Type::MINUS_ZERO));
    let (range, may_be_minus_zero, may_be_nan) = match op {
        BinaryOp::Add => (
            corners(left, right, has_fractions, |a, b| a + b),
            minus_zeros == [true; 2],
            may_be_infinite(left) && may_be_infinite(right),
        ),
        BinaryOp::Subtract => (
            corners(left, right, has_fractions, |a, b| a - b),
            minus_zeros[0] && right.maybe(Type::ZERO),
            may_be_infinite(left) && may_be_infinite(right),
        ),
        BinaryOp::Multiply => (
            corners(left, right, has_fractions, |a, b| a * b),
            // A product of fractions may be too small to tell from zero.
            signs_may_differ(left, right)
                && (may_be_zero(left) || may_be_zero(right) || has_fractions),
            (may_be_zero(left) && may_be_infinite(right))
                || (may_be_zero(right) && may_be_infinite(left)),
        ),
        BinaryOp::Divide => (
            if may_be_zero(right) || (right.min() < 0.0 && right.max() > 0.0) {
                Type::ORDINARY
            } else {
                corners(left, right, true, |a, b| a / b)
            },
            signs_may_differ(left, right)
                && (may_be_zero(left) || left.has_fractions() || may_be_infinite(right)),
            (may_be_zero(left) && may_be_zero(right))
                || (may_be_infinite(left) && may_be_infinite(right)),
        ),
        BinaryOp::Remainder => (
            remainder(left, right, has_fractions),
            may_be_negative(left),
            may_be_zero(right) || may_be_infinite(left),
        ),
        _ => return Type::NUMBER,
    };
    range
        .union_if(Type::MINUS_ZERO, may_be_minus_zero)
        .union_if(Type::NAN, may_be_nan || left.union(right).maybe(Type::NAN))
}

/// A remainder has its dividend's sign, is no larger than that, and is smaller than its divisor.
fn remainder(left: Type, right: Type, has_fractions: bool) -> Type {
    let (left, right) = (magnitudes(left), magnitudes(right));
    if left.is_none() || right.is_none() {
        return Type::NONE;
    }
    let bound = right.max().max(-right.min()) - if has_fractions { 0.0 } else { 1.0 };
    Type::range(left.min().max(-bound).min(0.0), left.max().min(bound).max(0.0), has_fractions)
}

fn to_int32(value: Type) -> Type {
    let ordinary = value.intersect(Type::ORDINARY);
    let whole = if ordinary.is_none() {
        ordinary
    } else {
        Type::integers(ordinary.min().trunc(), ordinary.max().trunc())
    };
    if whole.is(Type::INT32) {
        whole.union_if(Type::ZERO, !value.is(Type::ORDINARY))
    } else {
        Type::INT32
    }
}

fn bitwise(op: BinaryOp, left: Type, right: Type) -> Type {
    let counts = match right.as_number() {
        Some(count) => Type::number(f64::from(count as i32 & 31)),
        None if right.is(Type::integers(0.0, 31.0)) => right,
        None => Type::integers(0.0, 31.0),
    };
    let shift_right =
        |value: Type| corners(value, counts, false, |a, count| (a / count.exp2()).floor());
    let non_negative_maxima =
        [left, right].into_iter().filter(|operand| operand.min() >= 0.0).map(Type::max);
    match op {
        BinaryOp::BitAnd => {
            non_negative_maxima.reduce(f64::min).map_or(Type::INT32, |max| Type::integers(0.0, max))
        }
        BinaryOp::BitOr | BinaryOp::BitXor if right.is(Type::ZERO) => left,
        BinaryOp::BitOr | BinaryOp::BitXor if left.min().min(right.min()) >= 0.0 => {
            // Values inside the ranges may have any bit up to the highest one of the bounds.
            let all_ones = (left.max().max(right.max()) as u32 + 1).next_power_of_two() - 1;
            Type::integers(0.0, all_ones.into())
        }
        BinaryOp::ShiftLeft => Some(corners(left, counts, false, |a, count| a * count.exp2()))
            .filter(|shifted| shifted.is(Type::INT32))
            .unwrap_or(Type::INT32),
        BinaryOp::ShiftRight => shift_right(left),
        BinaryOp::ShiftRightUnsigned => {
            shift_right(if left.min() >= 0.0 { left } else { Type::UINT32 })
        }
        _ => Type::INT32,
    }
}

pub(crate) fn math(function: MathFunction, value: Type) -> Type {
    use MathFunction::*;
    if let Some(constant) = value.as_number() {
        return Type::number(function.apply(constant));
    }
    let (ordinary, nan) = (value.intersect(Type::ORDINARY), value.intersect(Type::NAN));
    let monotonic =
        |has_fractions| corners(ordinary, Type::ZERO, has_fractions, |a, _| function.apply(a));
    match function {
        _ if value.is_none() => Type::NONE,
        Abs => {
            let whole = magnitudes(value);
            let nearest = whole.min().max(-whole.max()).max(0.0);
            Type::range(nearest, whole.max().max(-whole.min()), whole.has_fractions()).union(nan)
        }
        Floor | Ceil | Round | Trunc => {
            let rounds_up_to_zero =
                function != Floor && ordinary.has_fractions() && ordinary.min() < 0.0;
            monotonic(false)
                .union_if(Type::MINUS_ZERO, rounds_up_to_zero || value.maybe(Type::MINUS_ZERO))
                .union(nan)
        }
        Sign => monotonic(false).union(value.intersect(Type::MINUS_ZERO)).union(nan),
        Clz32 => Type::integers(0.0, 32.0),
        Sqrt => Type::range(0.0, INFINITY, true)
            .union(value.intersect(Type::MINUS_ZERO))
            .union_if(Type::NAN, !nan.is_none() || value.min() < 0.0),
        _ => Type::NUMBER,
    }
}

pub(crate) fn min_or_max(is_min: bool, left: Type, right: Type) -> Type {
    let choose = if is_min { number::min } else { number::max };
    if let Some((left, right)) = left.as_number().zip(right.as_number()) {
        return Type::number(choose(left, right));
    }
    let either = left.union(right);
    corners(left, right, either.has_fractions(), choose)
        .union(either.intersect(Type::MINUS_ZERO.union(Type::NAN)))
}

pub(crate) fn compare(condition: Condition, left: Type, right: Type) -> Type {
    let may_be_nan = left.union(right).maybe(Type::NAN);
    let (left, right) = (magnitudes(left), magnitudes(right));
    if left.is_none() || right.is_none() {
        return outcomes(false, may_be_nan);
    }
    let (may_hold, may_fail) = match condition {
        Condition::Less => (left.min() < right.max(), left.max() >= right.min()),
        Condition::LessOrEqual => (left.min() <= right.max(), left.max() > right.min()),
        _ => (left.maybe(right), left.union(right).as_number().is_none()),
    };
    outcomes(may_hold, may_fail || may_be_nan)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn numbers() -> impl Strategy<Value = f64> {
        let edges = [
            0.0,
            1.0,
            0.5,
            1.5,
            2.0,
            31.0,
            32.0,
            255.0,
            5e-324,
            1e-200,
            1e308,
            2147483647.0,
            2147483648.0,
            4294967295.0,
            9007199254740992.0,
            INFINITY,
            f64::NAN,
        ];
        let magnitudes = prop_oneof![3 => proptest::sample::select(edges.to_vec()), 1 => (0..300).prop_map(f64::from), 1 => 0.0..4.0];
        (magnitudes, any::<bool>())
            .prop_map(|(magnitude, is_negative)| if is_negative { -magnitude } else { magnitude })
    }

    /// A number, and some type that it has.
    fn typed() -> impl Strategy<Value = (f64, Type)> {
        proptest::collection::vec(numbers(), 1..4).prop_map(|all| {
            (all[0], all.into_iter().map(Type::number).fold(Type::NONE, Type::union))
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 20_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn types_hold_what_the_runtime_computes((a, left) in typed(), (b, right) in typed()) {
            use BinaryOp::*;
            for op in [Add, Subtract, Multiply, Divide, Remainder, Exponentiate, BitAnd, BitOr, BitXor, ShiftLeft, ShiftRight, ShiftRightUnsigned] {
                prop_assert!(Type::number(op.on_numbers(a, b)).is(binary(op, left, right)), "{op:?} gives {}", binary(op, left, right));
            }
            for &function in MathFunction::ALL {
                prop_assert!(Type::number(function.apply(a)).is(math(function, left)), "{function:?} gives {}", math(function, left));
            }
            prop_assert!(Type::number(number::min(a, b)).is(min_or_max(true, left, right)));
            prop_assert!(Type::number(number::max(a, b)).is(min_or_max(false, left, right)));
            for (condition, holds) in [(Condition::Less, a < b), (Condition::LessOrEqual, a <= b), (Condition::Equal, a == b)] {
                prop_assert!(Type::boolean(holds).is(compare(condition, left, right)), "{condition:?}");
            }
        }

        #[test]
        fn the_lattice_keeps_its_laws((a, first) in typed(), (_, second) in typed(), (_, third) in typed()) {
            let same = |x: Type, y: Type| x.is(y) && y.is(x);
            prop_assert!(first.is(first.union(second)) && first.intersect(second).is(first));
            prop_assert!(same(first.union(second), second.union(first)) && same(first.intersect(second), second.intersect(first)));
            prop_assert!(same(first.union(second).union(third), first.union(second.union(third))));
            prop_assert!(same(first.intersect(first.union(second)), first));
            prop_assert_eq!(Type::number(a).is(second), Type::number(a).is(first.intersect(second)));
            prop_assert!(second.is(widen(first, second)));
        }
    }
}
