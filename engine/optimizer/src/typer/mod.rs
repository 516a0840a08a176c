//! The typer: what each node's value can be.
//!
//! It starts from the assumption that no node has a value, and grows types until nothing changes.
//! A loop phi's range jumps outwards to the next of a few limits, so that this ends soon; a
//! second sweep then wins back what the loop's condition allows. Afterwards the typer stays
//! installed in the graph, and types each new node, until the untyper removes it.

mod numbers;

use birdstrike_base::faults::Fault;
use birdstrike_base::layout::ElementKind;
use birdstrike_base::number::MathFunction;
use birdstrike_base::options::Options;
use birdstrike_bytecode::{BinaryOp, RuntimeFunction, UnaryOp};

use crate::ir::{Condition, Graph, NodeId, Op, Parameter, Relation, StateUse};
use crate::lowering::unary_as_binary;
use crate::types::Type;

#[derive(Clone)]
pub(crate) struct Typer {
    options: Options,
}

/// Types the graph, keeping what an earlier run has proved.
pub(crate) fn install_typer(graph: &mut Graph, options: &Options) {
    let typer = Typer::new(options);
    graph.typer = Some(typer.clone());
    let order = graph.order();
    let typed: Vec<_> = order
        .iter()
        .copied()
        .filter(|&node| graph.op(node).row().output != crate::ir::Rep::None)
        .collect();
    let proved: Vec<_> = typed.iter().map(|&node| graph.type_of(node)).collect();
    typed.iter().for_each(|&node| graph.set_type(node, Type::NONE));
    let is_loop_phi = |graph: &Graph, node| {
        matches!(graph.op(node), Op::Phi(_)) && graph.op(graph.control(node)) == Op::Loop
    };
    let has_loops = typed.iter().any(|&node| is_loop_phi(graph, node));
    loop {
        let mut changed = false;
        for (&node, &proved) in typed.iter().zip(&proved) {
            let (old, mut new) = (graph.type_of(node), typer.infer(graph, node));
            if is_loop_phi(graph, node) {
                new = numbers::widen(old, new);
            }
            new = new.intersect(proved).union(old);
            changed |= !new.is(old);
            graph.set_type(node, new);
        }
        if !changed || !has_loops {
            break;
        }
    }
    if has_loops {
        typed.iter().for_each(|&node| graph.narrow_type(node));
    }
}

/// The untyper. From here on, reading a type fails.
pub(crate) fn remove_typer(graph: &mut Graph) {
    graph.typer = None;
}

impl Typer {
    pub(crate) fn new(options: &Options) -> Typer {
        Typer { options: options.clone() }
    }

    /// The type of a node, from its operator and the types of its inputs.
    pub(crate) fn infer(&self, graph: &Graph, node: NodeId) -> Type {
        let input = |index| graph.type_of(graph.resolved(graph.value(node, index)));
        let number = |index| input(index).intersect(Type::NUMBER);
        let op = graph.op(node);
        match op {
            Op::Constant(constant) => Type::of_constant(constant),
            Op::Phi(_)
                if is_incremented_last(graph, node)
                    && self.options.planted(Fault::TyperCounterNeverFalls) =>
            {
                input(0).union(input(1).intersect(Type::range(input(0).min(), f64::INFINITY, true)))
            }
            Op::Phi(_) => (0..graph.values(node).len()).map(input).fold(Type::NONE, Type::union),
            Op::Parameter(Parameter::Callee) | Op::JsCreateClosure => Type::FUNCTION,
            Op::Parameter(Parameter::This | Parameter::Argument(_)) => Type::VALUE,
            Op::Parameter(Parameter::NewTarget) => Type::FUNCTION.union(Type::UNDEFINED),

            Op::JsBinary(BinaryOp::Add) => self.generic_addition(input(0), input(1)),
            Op::JsBinary(op) => self.generic_arithmetic(op, input(0), input(1)),
            Op::JsUnary(op) => match unary_as_binary(op) {
                Some((op, constant)) => {
                    self.binary(op, to_number(input(0)), Type::number(constant))
                }
                None => to_number(input(0)),
            }
            .union_if(Type::BIGINT, op != UnaryOp::ToNumber && input(0).maybe(GIVES_BIGINT)),
            Op::JsCompare(_) | Op::JsInstanceOf => Type::BOOLEAN,
            Op::JsCallRuntime(RuntimeFunction::ToString)
            | Op::JsTypeOf
            | Op::StringConcat
            | Op::StringFromCodeUnit => Type::STRING,
            Op::JsCallRuntime(RuntimeFunction::HasProperty | RuntimeFunction::DeleteProperty) => {
                Type::BOOLEAN
            }
            Op::JsLoadGlobal
            | Op::JsGetProperty(_)
            | Op::JsGetElement
            | Op::JsCall
            | Op::JsInvoke(_)
            | Op::JsField(_)
            | Op::CallEntry
            | Op::JsCatch => Type::VALUE,
            Op::JsConstruct | Op::JsCoerceThis => Type::OBJECT,
            Op::JsCreateObject | Op::JsCreateArguments | Op::JsCreateInlinedArguments => {
                Type::OTHER_OBJECT
            }
            Op::JsCreateArray | Op::JsCreateRest | Op::JsCreateInlinedRest => Type::ARRAY,
            Op::JsCreateContext | Op::JsCloneContext => Type::INTERNAL,

            Op::Check(test) | Op::Refine(test) => input(0).intersect(test.accepted()),
            Op::KeepType => input(0),
            Op::CheckBounds => input(0).intersect(Type::range(
                0.0,
                input(1).max().min(f64::from(i32::MAX)) - 1.0,
                false,
            )),
            Op::Bound(relation) => {
                input(0).intersect(Type::INT32).intersect(self.bounded_by(relation, input(1)))
            }
            Op::HoleToUndefined => {
                input(0).without(Type::HOLE).union_if(Type::UNDEFINED, input(0).maybe(Type::HOLE))
            }
            Op::Allocate(allocation) => Type::of_class(allocation.class),
            Op::ProbeSharedCache(_) => Type::VALUE.union(Type::HOLE),
            Op::LoadField(field) => field.content(),
            Op::LoadElement(elements) => elements.content(),
            Op::Shape(_) => Type::integers(0.0, i32::MAX.into()),
            Op::DoubleHole => Type::NUMBER,
            Op::StringCodeUnit => Type::integers(0.0, u16::MAX.into()),

            Op::OddballToNumber => to_number(input(0)),
            Op::Number(op) => self.binary(op, number(0), number(1)),
            Op::NumberMath(MathFunction::Abs)
                if input(0).is(Type::INT32) && self.options.planted(Fault::TyperAbsStaysInt32) =>
            {
                numbers::math(MathFunction::Abs, number(0)).intersect(Type::INT32)
            }
            Op::NumberMath(MathFunction::Ceil)
                if !input(0).maybe(Type::MINUS_ZERO)
                    && self.options.planted(Fault::TyperCeilOmitsMinusZero) =>
            {
                numbers::math(MathFunction::Ceil, number(0)).without(Type::MINUS_ZERO)
            }
            Op::NumberMath(function) => numbers::math(function, number(0)),
            Op::NumberPowHalf => {
                numbers::binary(BinaryOp::Exponentiate, number(0), Type::number(0.5))
            }
            Op::NumberImul | Op::CheckedInt32(..) => Type::INT32,
            Op::NumberMin | Op::NumberMax => {
                numbers::min_or_max(op == Op::NumberMin, number(0), number(1))
            }
            Op::NumberToUint8Clamped => Type::integers(0.0, 255.0),

            Op::Is(test) => {
                outcomes(input(0).maybe(test.accepted()), !input(0).is(test.accepted()))
            }
            Op::HasThrown => outcomes(
                graph.op(graph.resolved(graph.value(node, 0))).row().state == StateUse::Lazy,
                true,
            ),
            Op::IsElementKind(kinds) => {
                match input(0).as_number().and_then(|kind| ElementKind::ALL.get(kind as usize)) {
                    Some(&kind) => Type::boolean(kinds.contains(kind)),
                    None => outcomes(!input(0).is_none(), !input(0).is_none()),
                }
            }
            Op::IsDoubleHole => outcomes(input(0).maybe(Type::NAN), true),
            Op::ToBoolean => outcomes(
                may_be_truthy(input(0)),
                input(0).maybe(FALSY.union(Type::STRING).union(Type::BIGINT)),
            ),
            Op::Not => outcomes(input(0).maybe(Type::FALSE), input(0).maybe(Type::TRUE)),
            Op::Identical | Op::SameValue | Op::NumberSameValue => {
                let is_same = input(0).as_constant().is_some()
                    && input(0).as_constant() == input(1).as_constant();
                outcomes(
                    input(0).maybe(input(1)),
                    !is_same && !input(0).is_none() && !input(1).is_none(),
                )
            }
            Op::StrictEqual => outcomes(
                numbers::with_either_zero(input(0)).without(Type::NAN).maybe(input(1)),
                true,
            ),
            Op::NumberCompare(condition) => numbers::compare(condition, number(0), number(1)),
            Op::HasPrototype => outcomes(input(0).maybe(Type::OBJECT), true),
            Op::IsShape(_)
            | Op::IdenticalOrNullish
            | Op::StringCompare(Condition::Less | Condition::LessOrEqual) => Type::BOOLEAN,
            _ => Type::ANY,
        }
    }

    fn binary(&self, op: BinaryOp, left: Type, right: Type) -> Type {
        let result = numbers::binary(op, left, right);
        let planted = |fault| self.options.planted(fault);
        match op {
            BinaryOp::Multiply if planted(Fault::TyperMultiplyOmitsMinusZero) => {
                result.without(Type::MINUS_ZERO)
            }
            BinaryOp::Divide if planted(Fault::TyperDivideOmitsNan) => result.without(Type::NAN),
            BinaryOp::BitAnd if right.max() < 0.0 && planted(Fault::TyperNegativeMaskIsSmall) => {
                result.intersect(Type::range(right.min(), -right.min(), false))
            }
            BinaryOp::BitOr
                if left.union(right).is(Type::integers(0.0, i32::MAX.into()))
                    && !result.is_none()
                    && planted(Fault::TyperOrFromEndPoints) =>
            {
                result.intersect(Type::integers(0.0, op.on_numbers(left.max(), right.max())))
            }
            BinaryOp::Add
                if !left.union(right).maybe(Type::NAN)
                    && result.maybe(Type::NAN)
                    && planted(Fault::TyperSumOmitsNan) =>
            {
                result.without(Type::NAN)
            }
            BinaryOp::ShiftLeft
                if result.as_number().is_some()
                    && right.min() >= 32.0
                    && planted(Fault::TyperFoldsShiftUnmasked) =>
            {
                Type::ZERO
            }
            _ => result,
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

    /// An operator throws if only one operand gives a BigInt.
    fn generic_arithmetic(&self, op: BinaryOp, left: Type, right: Type) -> Type {
        let may_be_bigint = op != BinaryOp::ShiftRightUnsigned
            && left.maybe(GIVES_BIGINT)
            && right.maybe(GIVES_BIGINT);
        self.binary(op, to_number(left), to_number(right)).union_if(Type::BIGINT, may_be_bigint)
    }

    fn generic_addition(&self, left: Type, right: Type) -> Type {
        let either = left.union(right);
        let is_concatenation = left.is(Type::STRING) || right.is(Type::STRING);
        let sum = if is_concatenation {
            Type::NONE
        } else {
            self.generic_arithmetic(BinaryOp::Add, left, right)
        };
        sum.union_if(Type::STRING, !either.is(Type::NUMBER_OR_ODDBALL))
    }
}

/// Whether the phi is a loop's, and gets a checked sum with a positive constant at the back edge.
fn is_incremented_last(graph: &Graph, phi: NodeId) -> bool {
    let (Op::Loop, &[_, next]) = (graph.op(graph.control(phi)), graph.values(phi)) else {
        return false;
    };
    let sum = graph.unrefined(next);
    sum != next
        && graph.op(sum) == Op::Number(BinaryOp::Add)
        && graph.as_number(graph.value(sum, 1)).is_some_and(|step| step > 0.0)
}

/// The values for which ToNumeric may give a BigInt.
const GIVES_BIGINT: Type = Type::BIGINT.union(Type::OBJECT);

const FALSY: Type = Type::ZERO
    .union(Type::MINUS_ZERO)
    .union(Type::NAN)
    .union(Type::NULLISH)
    .union(Type::FALSE)
    .union(Type::HOLE);

fn may_be_truthy(value: Type) -> bool {
    !value.is(FALSY)
}

fn outcomes(may_be_true: bool, may_be_false: bool) -> Type {
    Type::NONE.union_if(Type::TRUE, may_be_true).union_if(Type::FALSE, may_be_false)
}

fn to_number(value: Type) -> Type {
    if !value.is(Type::NUMBER_OR_ODDBALL) {
        return Type::NUMBER;
    }
    (value.intersect(Type::NUMBER))
        .union_if(Type::NAN, value.maybe(Type::UNDEFINED))
        .union_if(Type::ZERO, value.maybe(Type::NULL.union(Type::FALSE)))
        .union_if(Type::number(1.0), value.maybe(Type::TRUE))
}
