//! The typer: what each node's value can be.
//!
//! It starts from the assumption that no node has a value, and grows types until nothing changes.
//! A loop phi's range jumps outwards to the next of a few limits, so that this ends soon; a
//! second sweep then wins back what the loop's condition allows. Afterwards the typer stays
//! installed in the graph, and types each new node, until the untyper removes it.
//!
//! For `(x & 7) + 1`:
//!
//! ```text
//! v2 = NumberBitAnd v1, 7    =>  v2: Int[0, 7] = NumberBitAnd v1, 7
//! v3 = NumberAdd v2, 1           v3: Int[1, 8] = NumberAdd v2, 1
//! ```

mod js;
mod numbers;
mod simplified;

use std::rc::Rc;

use birdstrike_base::faults::Fault;
use birdstrike_base::options::Options;
use birdstrike_bytecode::BinaryOp;

use crate::ir::{
    Graph, Js, Machine, MachineOp, NodeId, Op, Parameter, Simplified, SimplifiedOp, Type,
    TypeInference,
};

#[derive(Clone)]
pub(crate) struct Typer {
    options: Options,
}

/// Types the graph, keeping what an earlier run has proved.
pub(crate) fn install_typer(graph: &mut Graph, options: &Options) {
    let typer = Typer::new(options);
    graph.typer = Some(Rc::new(typer.clone()));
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

/// The Rust file with the typer's rule for an operator, from the root of the repository.
pub fn typer_file(op: Op) -> String {
    use SimplifiedOp::*;
    let module = match op {
        Simplified(Number(_) | NumberMath(_) | NumberMin | NumberMax | NumberCompare(_)) => {
            "numbers"
        }
        Simplified(_) => "simplified",
        Js(_) => "js",
        _ => "mod",
    };
    format!("{}/typer/{module}.rs", crate::SOURCE_FOLDER)
}

impl TypeInference for Typer {
    fn infer(&self, graph: &Graph, node: NodeId) -> Type {
        Typer::infer(self, graph, node)
    }
}

impl Typer {
    pub(crate) fn new(options: &Options) -> Typer {
        Typer { options: options.clone() }
    }

    /// The type of a node, from its operator and the types of its inputs.
    pub(crate) fn infer(&self, graph: &Graph, node: NodeId) -> Type {
        let input = |index| graph.type_of(graph.resolved(graph.value(node, index)));
        match graph.op(node) {
            Op::Constant(constant) => Type::of_constant(constant),
            Op::Phi(_)
                if is_incremented_last(graph, node)
                    && self.options.planted(Fault::TyperCounterNeverFalls) =>
            {
                input(0).union(input(1).intersect(Type::range(input(0).min(), f64::INFINITY, true)))
            }
            Op::Phi(_) => (0..graph.values(node).len()).map(input).fold(Type::NONE, Type::union),
            Op::Parameter(Parameter::Callee) => Type::FUNCTION,
            Op::Parameter(Parameter::This | Parameter::Argument(_)) => Type::VALUE,
            Op::Parameter(Parameter::NewTarget) => Type::FUNCTION.union(Type::UNDEFINED),

            Js(op) => self.of_js(op, input),
            Simplified(op) => self.of_simplified(op, graph, node),
            Machine(MachineOp::CallEntry) => Type::VALUE,
            // Control and frame states have no value, and machine operators only bits.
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
}

/// Whether the phi is a loop's, and gets a checked sum with a positive constant at the back edge.
fn is_incremented_last(graph: &Graph, phi: NodeId) -> bool {
    let (Op::Loop, &[_, next]) = (graph.op(graph.control(phi)), graph.values(phi)) else {
        return false;
    };
    let sum = graph.unrefined(next);
    sum != next
        && graph.op(sum) == SimplifiedOp::Number(BinaryOp::Add)
        && graph.as_number(graph.value(sum, 1)).is_some_and(|step| step > 0.0)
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
