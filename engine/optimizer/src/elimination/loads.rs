//! What is known of mutable memory after each node of the effect chain.
//!
//! A merge keeps what all its predecessors know. A loop keeps what its entry knows and none of
//! its stores or calls can change.

use std::rc::Rc;

use birdstrike_base::faults::Fault;
use birdstrike_base::layout::{Class, ShapeId};
use birdstrike_base::options::Options;
use cranelift_entity::{EntitySet, SecondaryMap};

use crate::Compilation;
use crate::ir::{Elements, Field, Graph, NodeId, Op, Regions, Simplified, SimplifiedOp};
use crate::rules::Rule;

/// Beyond this the oldest facts are forgotten, which keeps the pass linear.
const MAX_FACTS: usize = 64;

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Field(Field),
    Element(Elements, NodeId),
}

#[derive(Clone, Copy, PartialEq)]
struct Location {
    cell: NodeId,
    place: Place,
}

type Facts = Rc<Vec<(Location, NodeId)>>;

#[derive(Default)]
pub(super) struct KnownMemory {
    after: SecondaryMap<NodeId, Option<Facts>>,
}

impl KnownMemory {
    fn after(&self, graph: &Graph, mut effect: NodeId) -> Facts {
        // Only a node that a rule has just made can be unknown, and those write nothing.
        while self.after[effect].is_none() && graph.effects(effect).len() == 1 {
            effect = graph.effect(effect);
        }
        self.after[effect].clone().unwrap_or_default()
    }

    pub(super) fn visit(&mut self, compilation: &mut Compilation<'_>, node: NodeId) {
        let graph = &mut compilation.graph;
        if graph.effects(node).is_empty() || graph.op(node) == Op::Replaced {
            return;
        }
        let mut facts = self.after(graph, graph.effect(node));
        let location =
            Location::of(graph, node).filter(|location| location.region() != Regions::NONE);
        let known = location
            .and_then(|location| facts.iter().find(|fact| fact.0.is_same(location)))
            .map(|fact| fact.1);
        match (graph.op(node), location) {
            (Op::EffectPhi, _) if graph.op(graph.control(node)) == Op::Loop => {
                let is_overlooked = |writer| {
                    graph.op(writer).row().writes == Regions::ALL
                        && compilation.options.planted(Fault::LoopIgnoresCalls)
                };
                for writer in effects_in_loop(graph, node, compilation.options)
                    .into_iter()
                    .filter(|&writer| !is_overlooked(writer))
                {
                    forget_overwritten(graph, &mut facts, writer, compilation.options);
                }
            }
            (Op::EffectPhi, _) => {
                for other in
                    graph.effects(node)[1..].iter().map(|&effect| self.after(graph, effect))
                {
                    if !Rc::ptr_eq(&facts, &other) {
                        retain(&mut facts, |fact| other.contains(fact));
                    }
                }
            }
            (
                Simplified(SimplifiedOp::LoadField(_) | SimplifiedOp::LoadElement(_)),
                Some(location),
            ) => {
                match known
                    .and_then(|value| Some((value, compilation.begin(Rule::EliminateLoad, node)?)))
                {
                    Some((value, graph)) => return graph.replace(node, value),
                    None => learn(&mut facts, location, node),
                }
            }
            (
                Simplified(SimplifiedOp::StoreField(_) | SimplifiedOp::StoreElement(_)),
                Some(location),
            ) => {
                let value = *graph.values(node).last().expect("a store has a value");
                // A typed array converts what it is given.
                let keeps_value = location.region() != Regions::TYPED_ELEMENTS;
                if keeps_value
                    && known == Some(value)
                    && compilation.allows(Rule::EliminateStore, node)
                {
                    return compilation.graph.remove(node);
                }
                forget_overwritten(&compilation.graph, &mut facts, node, compilation.options);
                if keeps_value || compilation.options.planted(Fault::TypedStoreIsForwarded) {
                    learn(&mut facts, location, value);
                }
            }
            (Simplified(SimplifiedOp::Allocate(allocation)), _)
                if allocation.class >= Class::FIRST_OBJECT =>
            {
                let (shape, kind) = (
                    graph.leaf(SimplifiedOp::Shape(ShapeId(allocation.shape_or_capacity))),
                    graph.number(allocation.kind as u8),
                );
                learn(
                    &mut facts,
                    Location { cell: node, place: Place::Field(Field::SHAPE) },
                    shape,
                );
                learn(
                    &mut facts,
                    Location { cell: node, place: Place::Field(Field::ELEMENT_KIND) },
                    kind,
                );
            }
            _ => forget_overwritten(graph, &mut facts, node, compilation.options),
        }
        self.after[node] = Some(facts);
    }
}

impl Location {
    /// What a load or a store accesses.
    fn of(graph: &Graph, node: NodeId) -> Option<Location> {
        let value = |index| graph.unrefined(graph.resolved(graph.value(node, index)));
        let place = match graph.op(node) {
            Simplified(SimplifiedOp::LoadField(field) | SimplifiedOp::StoreField(field)) => {
                Place::Field(field)
            }
            Simplified(
                SimplifiedOp::LoadElement(elements) | SimplifiedOp::StoreElement(elements),
            ) => Place::Element(elements, value(1)),
            _ => return None,
        };
        Some(Location { cell: value(0), place })
    }

    fn region(self) -> Regions {
        match self.place {
            Place::Field(field) => field.region(),
            Place::Element(elements, _) => elements.region(),
        }
    }

    fn is_same(self, other: Location) -> bool {
        self.cell == other.cell
            && match (self.place, other.place) {
                (Place::Field(a), Place::Field(b)) => (a.kind, a.offset) == (b.kind, b.offset),
                (Place::Element(a, i), Place::Element(b, j)) => {
                    i == j && a.region() == b.region() && (a == b || !a.0.is_typed())
                }
                _ => false,
            }
    }

    fn may_overlap(self, graph: &Graph, other: Location) -> bool {
        self.region().interferes(other.region())
            && match (self.place, other.place) {
                // Typed arrays share buffers, at any offsets and with any element sizes.
                _ if self.region() == Regions::TYPED_ELEMENTS => true,
                _ if self.is_same(other) => true,
                _ if !graph.may_alias(self.cell, other.cell) => false,
                (Place::Field(a), Place::Field(b)) => {
                    a.offset == b.offset && a.name.zip(b.name).is_none_or(|(a, b)| a == b)
                }
                (Place::Element(_, i), Place::Element(_, j)) => {
                    graph.as_number(i).zip(graph.as_number(j)).is_none_or(|(i, j)| i == j)
                }
                _ => true,
            }
    }
}

fn learn(facts: &mut Facts, location: Location, value: NodeId) {
    let kept = &facts[facts.len().saturating_sub(MAX_FACTS - 1)..];
    *facts = Rc::new(kept.iter().copied().chain([(location, value)]).collect());
}

fn retain(facts: &mut Facts, keeps: impl Fn(&(Location, NodeId)) -> bool) {
    if !facts.iter().all(&keeps) {
        Rc::make_mut(facts).retain(keeps);
    }
}

fn forget_overwritten(graph: &Graph, facts: &mut Facts, writer: NodeId, options: &Options) {
    let writes = graph.op(writer).row().writes;
    if writes == Regions::NONE {
        return;
    }
    let spares_shapes = writes == Regions::ALL && options.planted(Fault::ShapeCheckSurvivesCall);
    match Location::of(graph, writer) {
        Some(written) if options.planted(Fault::StoreMissesAlias) => {
            retain(facts, |fact| fact.0.cell != written.cell || !fact.0.may_overlap(graph, written))
        }
        Some(written @ Location { place: Place::Element(stored, _), .. })
            if stored.0.is_typed() && options.planted(Fault::TypedViewsNeverAlias) =>
        {
            let is_other_type =
                |place| matches!(place, Place::Element(other, _) if other != stored);
            retain(facts, |fact| is_other_type(fact.0.place) || !fact.0.may_overlap(graph, written))
        }
        Some(written) => retain(facts, |fact| !fact.0.may_overlap(graph, written)),
        None => retain(facts, |fact| {
            !writes.interferes(fact.0.region())
                || (spares_shapes && fact.0.place == Place::Field(Field::SHAPE))
        }),
    }
}

/// The effect chain of the loop that has this effect phi.
fn effects_in_loop(graph: &Graph, phi: NodeId, options: &Options) -> Vec<NodeId> {
    let mut seen = EntitySet::new();
    seen.insert(phi);
    let (mut effects, mut pending) = (Vec::new(), vec![graph.effects(phi)[1]]);
    while let Some(effect) = pending.pop() {
        if seen.insert(effect) {
            effects.push(effect);
            let is_header =
                graph.op(effect) == Op::EffectPhi && graph.op(graph.control(effect)) == Op::Loop;
            let skips_body = is_header && options.planted(Fault::LoopIgnoresInnerLoop);
            pending.extend(graph.effects(effect).iter().take(if skips_body {
                1
            } else {
                usize::MAX
            }));
        }
    }
    effects
}
