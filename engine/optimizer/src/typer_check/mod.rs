//! Tries each of the typer's rules on a grid of types, and on the edge values within them.
//!
//! A rule is *sound* if its type holds whatever the operator's meaning gives for values of the input
//! types. It is *monotone* if wider input types never give a narrower result, which the typer needs
//! to reach a fixed point that is right. An operator whose meaning needs the engine is tried only for
//! the second here. The evaluator checks its types wherever it runs.

mod grid;

use birdstrike_base::layout::Class;
use birdstrike_base::options::Options;
use birdstrike_bytecode::{BinaryOp, Offset};

use crate::evaluation::{Datum, meaning};
use crate::ir::{
    Condition, Graph, HeapRef, Js, JsOp, NodeId, Op, Origin, Parameter, Rep, Samples, Simplified,
    SimplifiedOp, Type,
};
use crate::typer::{Typer, install_typer, typer_file};
use grid::{Axis, ToyHeap};

/// The typer's rule for one operator.
#[derive(Clone, Copy)]
pub struct TyperRule(Op);

/// The axes for each representation of an input.
pub struct Grid([(Rep, Axis); 5]);

pub struct Flaw {
    pub message: String,
    /// For an unsound rule of an operator that JavaScript has.
    pub witness: Option<Witness>,
}

pub struct Witness {
    /// The operator on `x` and `y`.
    pub expression: String,
    /// For each input, values whose types add up to its type. The first ones give the wrong result.
    pub inputs: Vec<Vec<String>>,
}

impl Grid {
    pub fn new(is_quick: bool) -> Grid {
        let reps = [Rep::None, Rep::Bit, Rep::Word32, Rep::Float64, Rep::Tagged];
        Grid(reps.map(|rep| (rep, Axis::new(rep, is_quick))))
    }

    fn axis(&self, rep: Rep) -> &Axis {
        &self.0.iter().find(|it| it.0 == rep).expect("no sampled operator takes a raw word").1
    }
}

/// A graph of one operator, whose inputs can be given any types.
struct Bench {
    graph: Graph,
    typer: Typer,
    node: NodeId,
}

impl Bench {
    fn new(op: Op, options: &Options) -> Bench {
        let function = HeapRef { index: 0, class: Class::Managed };
        let mut graph = Graph::new(Origin { function, offset: Offset(0), basis: 0 });
        let inputs = (0..op.row().fixed_count as u16).map(Parameter::Argument);
        let inputs = Vec::from_iter(inputs.map(|it| graph.leaf(Op::Parameter(it))));
        let node = graph.pure(op, &inputs);
        install_typer(&mut graph, options);
        Bench { graph, typer: Typer::new(options), node }
    }

    fn infer(&mut self, types: [Type; 2]) -> Type {
        for (index, &input) in types.iter().enumerate().take(self.graph.values(self.node).len()) {
            self.graph.set_type(self.graph.value(self.node, index), input);
        }
        self.typer.infer(&self.graph, self.node)
    }
}

impl TyperRule {
    /// Those of the operators with one or two inputs that give a value, and have a type.
    pub fn all() -> Vec<TyperRule> {
        let js = JsOp::samples().into_iter().map(Js);
        let ops = SimplifiedOp::samples().into_iter().map(Simplified).chain(js);
        let has_rule = |op: &Op| {
            let row = op.row();
            row.output != Rep::None
                && (1..=2).contains(&row.fixed_count)
                // A raw word has no type, so the rule's result is a constant, which the evaluator checks.
                && (0..row.fixed_count).all(|index| row.input(index) != Rep::Word64)
                && !Type::ANY.is(Bench::new(*op, &Options::default()).infer([Type::NONE; 2]))
        };
        ops.filter(has_rule).map(TyperRule).collect()
    }

    pub fn name(self) -> String {
        match self.0 {
            Js(op) => format!("Js{op:?}"),
            Simplified(op) => format!("{op:?}"),
            other => other.name().to_owned(),
        }
    }

    /// The name without the operator's parameters.
    pub fn operator(self) -> &'static str {
        self.0.name()
    }

    pub fn rust_file(self) -> String {
        typer_file(self.0)
    }

    /// Gives the number of combinations of input types that it has tried.
    pub fn check(self, grid: &Grid, options: &Options) -> Result<u64, Flaw> {
        let row = self.0.row();
        let rep = |index| if index < row.fixed_count { row.input(index) } else { Rep::None };
        let axes = [0, 1].map(|index| grid.axis(rep(index)));
        let mut bench = Bench::new(self.0, options);
        let infer_row = |left: &grid::Point| {
            let rights = axes[1].points.iter();
            Vec::from_iter(rights.map(|right| bench.infer([left.own_type, right.own_type])))
        };
        let inferred = Vec::from_iter(axes[0].points.iter().map(infer_row));
        self.check_soundness(axes, &inferred)?;
        self.check_monotonicity(axes, &inferred)?;
        Ok((axes[0].points.len() * axes[1].points.len()) as u64)
    }

    /// The type of what the operator gives, which is none if it gives nothing.
    fn result(self, inputs: [Datum; 2]) -> Type {
        let row = self.0.row();
        let inputs = inputs.iter().enumerate().take(row.fixed_count);
        let inputs: Option<Vec<_>> = inputs.map(|(at, it)| it.converted(row.input(at))).collect();
        let result = inputs.and_then(|inputs| meaning(self.0, &inputs, &ToyHeap).ok());
        result.and_then(|it| it.as_result_of(self.0).own_type(&ToyHeap)).unwrap_or(Type::NONE)
    }

    fn check_soundness(
        self,
        [left, right]: [&Axis; 2],
        inferred: &[Vec<Type>],
    ) -> Result<(), Flaw> {
        let results_with = |a: &grid::Sample| {
            Vec::from_iter(right.values.iter().map(|b| self.result([a.datum, b.datum])))
        };
        let results = Vec::from_iter(left.values.iter().map(results_with));
        for (first, inferred) in left.points.iter().zip(inferred) {
            // A type has no gaps in its range, so it holds some values if it holds their union.
            let union_with = |b: usize| {
                first.members.iter().fold(Type::NONE, |all, &a| all.union(results[a][b]))
            };
            let unions = Vec::from_iter((0..right.values.len()).map(union_with));
            for (second, &claimed) in right.points.iter().zip(inferred) {
                let Some(&b) = second.members.iter().find(|&&b| !unions[b].is(claimed)) else {
                    continue;
                };
                let a = first.members.iter().find(|&&a| !results[a][b].is(claimed));
                let a = *a.expect("the union has it from somewhere");
                return Err(self.unsound(
                    [(left, first, a), (right, second, b)],
                    claimed,
                    results[a][b],
                ));
            }
        }
        Ok(())
    }

    fn unsound(
        self,
        inputs: [(&Axis, &grid::Point, usize); 2],
        claimed: Type,
        actual: Type,
    ) -> Flaw {
        let inputs = &inputs[..self.0.row().fixed_count];
        let types = self.listed(inputs.iter().map(|it| it.1.own_type));
        let values = self.listed(inputs.iter().map(|(axis, _, value)| &axis.values[*value].text));
        let message = format!("{types} has the type {claimed}, but {values} is {actual}");
        let generators = |&(axis, point, value): &(&Axis, &grid::Point, usize)| {
            let mut chosen = point.members.clone();
            let union = |all: &[usize]| {
                all.iter()
                    .chain([&value])
                    .fold(Type::NONE, |it, &at| it.union(axis.values[at].own_type))
            };
            for member in point.members.iter().rev() {
                let fewer = Vec::from_iter(chosen.iter().copied().filter(|it| it != member));
                if union(&chosen).is(union(&fewer)) {
                    chosen = fewer;
                }
            }
            Vec::from_iter([value].iter().chain(&chosen).map(|&at| axis.values[at].text.clone()))
        };
        let inputs = inputs.iter().map(generators).collect();
        Flaw {
            message,
            witness: self.expression().map(|expression| Witness { expression, inputs }),
        }
    }

    fn check_monotonicity(
        self,
        [left, right]: [&Axis; 2],
        inferred: &[Vec<Type>],
    ) -> Result<(), Flaw> {
        for (a, first) in left.points.iter().enumerate() {
            for (b, second) in right.points.iter().enumerate() {
                let by_left = first.wider.iter().map(|&wider| (wider, b));
                let mut wider = by_left.chain(second.wider.iter().map(|&wider| (a, wider)));
                if let Some((c, d)) = wider.find(|&(c, d)| !inferred[a][b].is(inferred[c][d])) {
                    let [narrow, wide] = [(a, b), (c, d)].map(|(a, b)| {
                        let types = [left.points[a].own_type, right.points[b].own_type];
                        format!(
                            "{} has the type {}",
                            self.listed(types.into_iter()),
                            inferred[a][b]
                        )
                    });
                    let message = format!("{narrow}, but with a wider input {wide}");
                    return Err(Flaw { message, witness: None });
                }
            }
        }
        Ok(())
    }

    /// The operator on as many of these as it takes.
    fn listed(self, inputs: impl Iterator<Item = impl ToString>) -> String {
        let inputs = inputs.take(self.0.row().fixed_count).map(|it| it.to_string());
        format!("{} of {}", self.name(), Vec::from_iter(inputs).join(" and "))
    }

    fn expression(self) -> Option<String> {
        use SimplifiedOp::*;
        let Simplified(op) = self.0 else { return None };
        Some(match op {
            Number(op) => format!("x {} y", op.symbol()),
            NumberMath(function) => format!("Math.{}(x)", function.name()),
            NumberPowHalf => format!("x {} 0.5", BinaryOp::Exponentiate.symbol()),
            NumberMin => "Math.min(x, y)".to_owned(),
            NumberMax => "Math.max(x, y)".to_owned(),
            NumberCompare(Condition::Less) => "x < y".to_owned(),
            NumberCompare(Condition::LessOrEqual) => "x <= y".to_owned(),
            NumberCompare(_) | Identical => "x === y".to_owned(),
            NumberSameValue => "Object.is(x, y)".to_owned(),
            OddballToNumber => "+x".to_owned(),
            ToBoolean | Not => "!x".to_owned(),
            _ => return None,
        })
    }
}
