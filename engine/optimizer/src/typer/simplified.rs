//! The types of simplified operators.

use birdstrike_base::faults::Fault;
use birdstrike_base::layout::ElementKind;
use birdstrike_base::number::MathFunction;
use birdstrike_bytecode::BinaryOp;

use super::{Typer, numbers, outcomes, to_number};
use crate::ir::{Graph, NodeId, Relation, SimplifiedOp, StateUse, Type};

impl Typer {
    pub(super) fn of_simplified(&self, op: SimplifiedOp, graph: &Graph, node: NodeId) -> Type {
        use SimplifiedOp::*;
        let input = |index| graph.type_of(graph.resolved(graph.value(node, index)));
        let number = |index| input(index).intersect(Type::NUMBER);
        match op {
            Check(test) | Refine(test) => input(0).intersect(test.accepted()),
            KeepType => input(0),
            CheckBounds => input(0).intersect(Type::range(
                0.0,
                input(1).max().min(f64::from(i32::MAX)) - 1.0,
                false,
            )),
            Bound(relation) => {
                input(0).intersect(Type::INT32).intersect(self.bounded_by(relation, input(1)))
            }
            HoleToUndefined => {
                input(0).without(Type::HOLE).union_if(Type::UNDEFINED, input(0).maybe(Type::HOLE))
            }
            Allocate(allocation) => Type::of_class(allocation.class),
            ProbeSharedCache(_) | ProbeByKey => Type::VALUE.union(Type::HOLE),
            LoadField(field) => field.content(),
            LoadElement(elements) => elements.content(),
            Shape(_) => Type::integers(0.0, i32::MAX.into()),
            DoubleHole => Type::NUMBER,
            StringCodeUnit => Type::integers(0.0, u16::MAX.into()),

            OddballToNumber => to_number(input(0)),
            Number(op) => self.binary(op, number(0), number(1)),
            NumberMath(MathFunction::Abs)
                if input(0).is(Type::INT32) && self.options.planted(Fault::TyperAbsStaysInt32) =>
            {
                numbers::math(MathFunction::Abs, number(0)).intersect(Type::INT32)
            }
            NumberMath(MathFunction::Ceil)
                if !input(0).maybe(Type::MINUS_ZERO)
                    && self.options.planted(Fault::TyperCeilOmitsMinusZero) =>
            {
                numbers::math(MathFunction::Ceil, number(0)).without(Type::MINUS_ZERO)
            }
            NumberMath(function) => numbers::math(function, number(0)),
            NumberPowHalf => numbers::binary(BinaryOp::Exponentiate, number(0), Type::number(0.5)),
            NumberImul | CheckedInt32(..) => Type::INT32,
            NumberMin | NumberMax => numbers::min_or_max(op == NumberMin, number(0), number(1)),
            NumberToUint8Clamped => Type::integers(0.0, 255.0),

            Is(test) => outcomes(input(0).maybe(test.accepted()), !input(0).is(test.accepted())),
            HasThrown => outcomes(
                graph.op(graph.resolved(graph.value(node, 0))).row().state == StateUse::Lazy,
                true,
            ),
            IsElementKind(kinds) => {
                match input(0).as_number().and_then(|kind| ElementKind::ALL.get(kind as usize)) {
                    Some(&kind) => Type::boolean(kinds.contains(kind)),
                    None => outcomes(!input(0).is_none(), !input(0).is_none()),
                }
            }
            IsDoubleHole => outcomes(input(0).maybe(Type::NAN), true),
            ToBoolean => outcomes(
                may_be_truthy(input(0)),
                input(0).maybe(FALSY.union(Type::STRING).union(Type::BIGINT)),
            ),
            Not => outcomes(input(0).maybe(Type::FALSE), input(0).maybe(Type::TRUE)),
            Identical | SameValue | NumberSameValue => {
                let is_same = input(0).as_constant().is_some()
                    && input(0).as_constant() == input(1).as_constant();
                outcomes(
                    input(0).maybe(input(1)),
                    !is_same && !input(0).is_none() && !input(1).is_none(),
                )
            }
            StrictEqual => outcomes(
                numbers::with_either_zero(input(0)).without(Type::NAN).maybe(input(1)),
                true,
            ),
            NumberCompare(condition) => numbers::compare(condition, number(0), number(1)),
            HasPrototype => outcomes(input(0).maybe(Type::OBJECT), true),
            IsShape(_) | IdenticalOrNullish | StringCompare(_) => Type::BOOLEAN,
            StringConcat | StringFromCodeUnit => Type::STRING,
            BigIntFits(_) | BigIntIsSmall | Word64Compare(..) => Type::BOOLEAN,
            Word64ToBigInt(_) | BigIntBinary(_) => Type::BIGINT,
            Word64ToNumber(_) => Type::integers(-(2f64.powi(63)), 2f64.powi(64)),
            // A word is no value of the language.
            BigIntToWord64 | WrappingWord64(_) | CheckedWord64(..) | Int32ToWord64 => Type::ANY,

            // These give no value.
            StoreField(_) | StoreElement(_) | GrowElements(_) | WidenElements(_) | Poll(_)
            | CountCall | CountIteration | ForcedDeoptSite => Type::ANY,
            // These come with simplified lowering or later, and no decision rests on their types.
            SharedOf
            | Int32ToTagged
            | Uint32ToTagged
            | Float64ToTagged(_)
            | BitToTagged
            | Word32ToBit
            | Float64ToBit
            | TaggedToInt32
            | TaggedToFloat64
            | TruncateTagged
            | TruncateFloat64
            | CheckedFloat64ToInt32
            | CheckedUint32ToInt32
            | Int32Abs
            | TruncatedDivision(_) => Type::ANY,
        }
    }

    /// The integers that can stand in this relation to one of `limit`.
    fn bounded_by(&self, relation: Relation, limit: Type) -> Type {
        let limit = limit.intersect(Type::INT32);
        let is_strict = matches!(relation, Relation::Below | Relation::Above)
            || self.options.planted(Fault::TyperInclusiveBoundIsStrict);
        match relation {
            _ if limit.is_none() => Type::NONE,
            Relation::Below | Relation::AtMost => {
                Type::integers(f64::NEG_INFINITY, limit.max() - f64::from(is_strict))
            }
            Relation::Above | Relation::AtLeast => {
                Type::integers(limit.min() + f64::from(is_strict), f64::INFINITY)
            }
        }
    }
}

const FALSY: Type = Type::ZERO
    .union(Type::MINUS_ZERO)
    .union(Type::NAN)
    .union(Type::NULLISH)
    .union(Type::FALSE)
    .union(Type::HOLE);

fn may_be_truthy(value: Type) -> bool {
    !value.is(FALSY)
}
