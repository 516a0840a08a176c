//! Turning the fields of allocations that do not escape into values.

use birdstrike_base::faults::Fault;
use std::collections::BTreeMap;
use std::rc::Rc;

use birdstrike_base::layout::{Class, ShapeId, header};
use birdstrike_base::options::Options;
use cranelift_entity::SecondaryMap;

use super::candidates::{Access, Objects};
use crate::ir::{
    Allocation, Constant, Graph, Inputs, Memory, NodeId, ObjectInfo, Op, Rep, Simplified,
    SimplifiedOp, StateUse,
};

/// The value of each variable, or `None` where its object is not allocated or the field not stored.
type Variables = Rc<Vec<Option<NodeId>>>;

struct VirtualObject {
    allocation: Allocation,
    /// The variable and the form of the field at each offset. The header's first is always there.
    fields: BTreeMap<u32, (usize, Memory)>,
}

struct Replacement<'a> {
    graph: &'a mut Graph,
    options: &'a Options,
    objects: BTreeMap<NodeId, VirtualObject>,
    /// For each variable, the one that is set for as long as its object is allocated.
    headers: Vec<usize>,
    after: SecondaryMap<NodeId, Option<Variables>>,
    /// Each phi that still lacks its back edge, with its variable and its loop's effect phi.
    open_phis: Vec<(NodeId, usize, NodeId)>,
}

/// Tells whether any load was replaced.
pub(super) fn replace(
    graph: &mut Graph,
    order: &[NodeId],
    objects: &Objects,
    options: &Options,
) -> bool {
    let mut headers = Vec::new();
    let mut number_fields = |(&node, stored): (&NodeId, &BTreeMap<u32, Memory>)| {
        let Simplified(SimplifiedOp::Allocate(allocation)) = graph.op(node) else {
            unreachable!("candidates are allocations")
        };
        let (mut fields, first) = (stored.clone(), headers.len());
        fields.insert(header::SHAPE, Memory::Word32);
        headers.resize(first + fields.len(), first);
        (
            node,
            VirtualObject {
                allocation,
                fields: fields
                    .into_iter()
                    .zip(first..)
                    .map(|((offset, memory), variable)| (offset, (variable, memory)))
                    .collect(),
            },
        )
    };
    let objects = objects.iter().map(&mut number_fields).collect();
    let mut replacement = Replacement {
        graph,
        options,
        objects,
        headers,
        after: SecondaryMap::new(),
        open_phis: Vec::new(),
    };
    replacement.after[replacement.graph.start] =
        Some(Rc::new(vec![None; replacement.headers.len()]));
    // Nothing leaves the effect chain until the walk along it is over.
    let replaced: Vec<_> =
        order.iter().filter_map(|&node| Some((node, replacement.visit(node)?))).collect();
    replacement.close_loops();

    let Replacement { graph, objects, .. } = replacement;
    replaced.iter().for_each(|&(node, value)| match value {
        Some(value) => {
            let value = graph.with_type_of(node, value);
            graph.replace(node, value);
        }
        None => graph.remove(node),
    });
    for node in objects.into_keys() {
        let marker = graph.leaf(Op::VirtualObject(node.as_u32()));
        graph.replace(node, marker);
    }
    replaced.iter().any(|(_, value)| value.is_some())
}

impl Replacement<'_> {
    fn after(&self, effect: NodeId) -> Variables {
        self.after[effect].clone().expect("effects are visited in order")
    }

    /// For an access to a virtual object, gives the value that replaces it, if it has one.
    fn visit(&mut self, node: NodeId) -> Option<Option<NodeId>> {
        let mut variables = self.after(*self.graph.effects(node).first()?);
        self.graph.current_origin = self.graph.origin(node);
        let access =
            Access::of(self.graph, node).filter(|access| self.objects.contains_key(&access.object));
        let mut replaced = None;
        if let Some(Access { object, offset, stored, .. }) = access {
            let object = &self.objects[&object];
            let variable = object.fields.get(&offset).map(|field| field.0);
            replaced = Some(match stored.zip(variable) {
                Some((stored, variable)) => {
                    Rc::make_mut(&mut variables)[variable].replace(stored).and(None)
                }
                None if offset == header::ELEMENT_KIND => {
                    Some(self.graph.number(object.allocation.kind as u8))
                }
                // Only code behind a check that always fails can read what was never stored.
                None => Some(
                    variable
                        .and_then(|variable| variables[variable])
                        .unwrap_or_else(|| self.graph.constant(Constant::Undefined)),
                ),
            });
        } else if let Some(object) = self.objects.get(&node) {
            let first = object.allocation.shape_or_capacity;
            let first = if object.allocation.class >= Class::FIRST_OBJECT {
                self.graph.leaf(SimplifiedOp::Shape(ShapeId(first)))
            } else {
                self.graph.number(first)
            };
            Rc::make_mut(&mut variables)[object.fields[&header::SHAPE].0] = Some(first);
        } else if self.graph.op(node) == Op::EffectPhi {
            variables = self.merge(node, &variables);
        } else if matches!(self.graph.op(node).row().state, StateUse::Eager | StateUse::Lazy) {
            self.describe_objects(node, &variables);
        }
        self.after[node] = Some(variables);
        replaced
    }

    fn merge(&mut self, effect_phi: NodeId, first: &Variables) -> Variables {
        let controls = &[self.graph.control(effect_phi)];
        let is_loop = self.graph.op(controls[0]) == Op::Loop;
        let effects = self.graph.effects(effect_phi);
        let predecessors: Vec<_> = effects[..if is_loop { 1 } else { effects.len() }]
            .iter()
            .map(|&effect| self.after(effect))
            .collect();
        let undefined = self.graph.constant(Constant::Undefined);
        let merge_variable = |variable: usize| {
            if !predecessors.iter().all(|variables| variables[self.headers[variable]].is_some()) {
                return None;
            }
            // A virtual object is stored only in the block that allocates the outer one.
            let holds_object =
                first[variable].is_some_and(|value| self.objects.contains_key(&value));
            let agree = predecessors.iter().all(|variables| variables[variable] == first[variable])
                || self.options.planted(Fault::VirtualFieldLacksPhi);
            if (!is_loop || holds_object) && agree {
                return first[variable];
            }
            let values: Vec<_> = predecessors
                .iter()
                .map(|variables| variables[variable].unwrap_or(undefined))
                .collect();
            let phi = self.graph.add(
                Op::Phi(Rep::Tagged),
                Inputs { values: &values, controls, ..Inputs::default() },
            );
            self.open_phis.extend(is_loop.then_some((phi, variable, effect_phi)));
            Some(phi)
        };
        Rc::new((0..first.len()).map(merge_variable).collect())
    }

    fn close_loops(&mut self) {
        for (phi, variable, effect_phi) in std::mem::take(&mut self.open_phis) {
            let value = self.after(self.graph.effects(effect_phi)[1])[variable].unwrap_or(phi);
            if value == phi
                || (matches!(self.graph.op(value), Op::Phi(_))
                    && self.options.planted(Fault::VirtualFieldLacksLoopPhi))
            {
                self.graph.replace(phi, self.graph.value(phi, 0));
            } else {
                self.graph.rewrite(phi, Op::Phi(Rep::Tagged), |inputs| inputs.values.push(value));
            }
        }
    }

    /// Adds the fields of every virtual object that a deopt at the node would need.
    fn describe_objects(&mut self, node: NodeId, variables: &Variables) {
        let (mut pending, mut described, mut states) = (Vec::new(), Vec::new(), Vec::new());
        self.graph.for_each_state_value(node, |value| pending.push(value));
        while let Some(value) = pending.pop() {
            let Some(object) = self.objects.get(&value).filter(|_| !described.contains(&value))
            else {
                continue;
            };
            described.push(value);
            let stored = object.fields.iter().filter_map(|(&offset, &(variable, memory))| {
                Some(((offset, memory), variables[variable]?))
            });
            let is_forgotten = |offset| {
                offset == header::SHAPE && self.options.planted(Fault::MaterializedShapeIsStale)
            };
            let (fields, values): (Vec<_>, Vec<_>) =
                stored.filter(|((offset, _), _)| !is_forgotten(*offset)).unzip();
            let info = self.graph.objects.push(ObjectInfo {
                id: value.as_u32(),
                allocation: object.allocation,
                fields,
            });
            states.push(self.graph.pure(Op::ObjectState(info), &values));
            pending.extend(values);
        }
        if !states.is_empty() {
            let frame_state = self.graph.frame_state(node);
            let with_objects = self
                .graph
                .add(Op::WithObjects, Inputs { values: &states, frame_state, ..Inputs::default() });
            self.graph.rewrite(node, self.graph.op(node), |inputs| {
                inputs.frame_state = Some(with_objects)
            });
        }
    }
}
