//! Facts that nothing can undo: a value has passed a check, a condition has held, an immutable
//! field has a value. Each is known wherever its block dominates.

use birdstrike_base::faults::Fault;
use birdstrike_base::layout::{Class, ShapeId};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::Compilation;
use crate::ir::{
    BlockId, Cfg, Field, Graph, Inputs, NodeId, Op, Regions, Simplified, SimplifiedOp, TypeTest,
};
use crate::rules::Rule;

type Facts<Key, Fact> = FxHashMap<Key, SmallVec<[(BlockId, Fact); 2]>>;

/// Older facts about one value are rarely still in scope, and searching them all would be quadratic.
const MAX_SEARCHED: usize = 16;

pub(super) struct KnownChecks<'a> {
    cfg: &'a Cfg,
    /// The type checks of each unrefined value.
    type_checks: Facts<NodeId, NodeId>,
    /// The result of each foldable operator on unrefined values.
    results: Facts<(Op, SmallVec<[NodeId; 2]>), NodeId>,
    /// Each condition that has been decided, by its [`subject`].
    conditions: Facts<NodeId, (NodeId, bool)>,
    /// The unrefined values that have had an object's shape.
    objects: Facts<NodeId, ()>,
}

impl<'a> KnownChecks<'a> {
    pub(super) fn new(cfg: &'a Cfg) -> Self {
        KnownChecks {
            cfg,
            type_checks: Facts::default(),
            results: Facts::default(),
            conditions: Facts::default(),
            objects: Facts::default(),
        }
    }

    pub(super) fn visit(&mut self, compilation: &mut Compilation<'_>, node: NodeId) {
        let graph = &mut compilation.graph;
        let op = graph.op(node);
        if let Op::IfTrue | Op::IfFalse = op {
            let (branch, condition) = (graph.control(node), graph.value(graph.control(node), 0));
            let outlives = op == Op::IfTrue
                && matches!(graph.op(condition), Simplified(SimplifiedOp::NumberCompare(_)))
                && compilation.options.planted(Fault::BranchFactOutlivesBranch);
            let scope =
                if outlives { self.cfg.block_of(graph, branch) } else { self.cfg.block_at(node) };
            return self.decide(graph, scope, condition, op == Op::IfTrue);
        }
        if graph.effects(node).len() != 1 || matches!(op, Op::Replaced | Op::Terminate) {
            return;
        }
        let block = self.cfg.block_of(graph, node);
        match op {
            Op::Branch => {
                if let Some(holds) = self.outcome(graph, block, graph.value(node, 0))
                    && let Some(graph) = compilation.begin(Rule::EliminateBranch, node)
                {
                    let constant = graph.boolean(holds);
                    graph.set_value(node, 0, constant);
                }
            }
            Op::DeoptimizeIf(bit, _) => {
                let condition = graph.value(node, 0);
                if self.outcome(graph, block, condition) != Some(!bit) {
                    self.decide(graph, block, condition, !bit);
                } else if let Some(graph) = compilation.begin(Rule::EliminateCheck, node) {
                    graph.remove(node);
                }
            }
            Simplified(SimplifiedOp::Check(test)) => {
                let value = graph.unrefined(node);
                let earlier = self.type_checks.entry(value).or_default();
                let implying = in_scope(self.cfg, earlier, block)
                    .find(|&check| graph.type_of(check).is(test.accepted()));
                let shapes = self.objects.get(&value).filter(|_| test == TypeTest::Object);
                if let Some(check) = implying
                    && let Some(graph) = compilation.begin(Rule::EliminateCheck, node)
                {
                    graph.replace(node, check);
                } else if shapes.is_some_and(|it| in_scope(self.cfg, it, block).next().is_some())
                    && let Some(graph) = compilation.begin(Rule::ShapeProvesObject, node)
                {
                    let (values, controls) = (&[graph.value(node, 0)], &[graph.control(node)]);
                    let inputs = Inputs { values, controls, ..Inputs::default() };
                    let refined = graph.add(SimplifiedOp::Refine(test), inputs);
                    graph.replace(node, refined);
                } else {
                    earlier.push((block, node));
                }
            }
            Simplified(SimplifiedOp::StoreField(field)) if field.region() == Regions::NONE => {
                self.know_field(block, graph.value(node, 0), field, graph.value(node, 1))
            }
            Simplified(SimplifiedOp::Allocate(allocation)) if allocation.class < Class::String => {
                let capacity = graph.number(allocation.shape_or_capacity);
                self.know_field(block, node, Field::CAPACITY, capacity);
            }
            _ if op.row().is_foldable() => {
                let values =
                    graph.values(node).iter().map(|&value| graph.unrefined(value)).collect();
                let earlier = self.results.entry((op, values)).or_default();
                let rule = if let Simplified(SimplifiedOp::LoadField(_)) = op {
                    Rule::EliminateLoad
                } else {
                    Rule::EliminateCheck
                };
                let same = in_scope(self.cfg, earlier, block).next();
                match same.and_then(|same| Some((same, compilation.begin(rule, node)?))) {
                    Some((same, graph)) => graph.replace(node, same),
                    None => earlier.push((block, node)),
                }
            }
            _ => {}
        }
    }

    fn know_field(&mut self, block: BlockId, cell: NodeId, field: Field, value: NodeId) {
        self.results
            .entry((Simplified(SimplifiedOp::LoadField(field)), [cell][..].into()))
            .or_default()
            .push((block, value));
    }

    fn decide(&mut self, graph: &Graph, block: BlockId, condition: NodeId, holds: bool) {
        let (condition, is_negated) = without_negation(graph, condition);
        if let Some(object) = object_if_true(graph, condition).filter(|_| holds != is_negated) {
            self.objects.entry(object).or_default().push((block, ()));
        }
        self.conditions
            .entry(subject(graph, condition))
            .or_default()
            .push((block, (condition, holds != is_negated)));
    }

    fn outcome(&self, graph: &Graph, block: BlockId, condition: NodeId) -> Option<bool> {
        let (condition, is_negated) = without_negation(graph, condition);
        if graph.as_constant(condition).is_some() {
            return None;
        }
        let mut decided =
            in_scope(self.cfg, self.conditions.get(&subject(graph, condition))?, block);
        let holds =
            decided.find_map(|(known, holds)| match (graph.op(known), graph.op(condition)) {
                _ if known == condition => Some(holds),
                (
                    Simplified(SimplifiedOp::IsShape(known)),
                    Simplified(SimplifiedOp::IsShape(asked)),
                ) if holds => all_or_none(known.iter().map(|shape| asked.contains(shape))),
                (
                    Simplified(SimplifiedOp::IsElementKind(known)),
                    Simplified(SimplifiedOp::IsElementKind(asked)),
                ) if holds => all_or_none(known.iter().map(|kind| asked.contains(kind))),
                _ => None,
            });
        holds.map(|holds| holds != is_negated)
    }
}

fn in_scope<'a, Fact: Copy>(
    cfg: &'a Cfg,
    facts: &'a [(BlockId, Fact)],
    block: BlockId,
) -> impl Iterator<Item = Fact> + 'a {
    facts
        .iter()
        .rev()
        .take(MAX_SEARCHED)
        .filter(move |fact| cfg.dominates(fact.0, block))
        .map(|fact| fact.1)
}

fn without_negation(graph: &Graph, condition: NodeId) -> (NodeId, bool) {
    if graph.op(condition) == SimplifiedOp::Not {
        (graph.value(condition, 0), true)
    } else {
        (condition, false)
    }
}

/// What a condition is about: conditions with one subject may imply each other.
fn subject(graph: &Graph, condition: NodeId) -> NodeId {
    if let Simplified(SimplifiedOp::IsShape(_) | SimplifiedOp::IsElementKind(_)) =
        graph.op(condition)
    {
        graph.value(condition, 0)
    } else {
        condition
    }
}

/// The value whose shape a condition tests, if only objects pass.
fn object_if_true(graph: &Graph, condition: NodeId) -> Option<NodeId> {
    let Simplified(SimplifiedOp::IsShape(shapes)) = graph.op(condition) else { return None };
    let shape = graph.value(condition, 0);
    (graph.op(shape) == SimplifiedOp::LoadField(Field::SHAPE)
        && shapes.iter().all(|shape| shape >= ShapeId::FIRST_OBJECT))
    .then(|| graph.unrefined(graph.value(shape, 0)))
}

fn all_or_none(mut answers: impl Iterator<Item = bool>) -> Option<bool> {
    let first = answers.next()?;
    answers.all(|answer| answer == first).then_some(first)
}
