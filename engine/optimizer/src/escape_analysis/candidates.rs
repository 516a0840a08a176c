//! Which allocations do not escape.

use std::collections::{BTreeMap, BTreeSet};

use crate::Compilation;
use crate::ir::{Graph, Memory, NodeId, Simplified, SimplifiedOp};
use crate::rules::Rule;

/// Each change to a field copies all of them, so their number must be bounded.
const MAX_WORDS: u32 = 1024;

/// A load or a store at a known offset in an allocation.
#[derive(Clone, Copy)]
pub(super) struct Access {
    pub object: NodeId,
    pub offset: u32,
    pub memory: Memory,
    pub stored: Option<NodeId>,
}

impl Access {
    pub(super) fn of(graph: &Graph, node: NodeId) -> Option<Access> {
        let &object = graph.values(node).first()?;
        let Simplified(SimplifiedOp::Allocate(allocation)) = graph.op(object) else { return None };
        let (offset, memory) = match graph.op(node) {
            Simplified(SimplifiedOp::LoadField(field) | SimplifiedOp::StoreField(field)) => {
                (field.offset, field.memory())
            }
            Simplified(
                SimplifiedOp::LoadElement(elements) | SimplifiedOp::StoreElement(elements),
            ) if !elements.0.is_typed() => {
                let index = graph
                    .as_number(graph.unrefined(graph.value(node, 1)))
                    .filter(|index| (0.0..1e6).contains(index))?;
                (elements.start() + 8 * index as u32, elements.memory())
            }
            _ => return None,
        };
        let stored = matches!(
            graph.op(node),
            Simplified(SimplifiedOp::StoreField(_) | SimplifiedOp::StoreElement(_))
        )
        .then(|| graph.values(node).last().copied())
        .flatten();
        (offset + memory.size() <= allocation.size).then_some(Access {
            object,
            offset,
            memory,
            stored,
        })
    }
}

/// The allocations to replace, each with the offset and the form of every field that is stored.
pub(super) type Objects = BTreeMap<NodeId, BTreeMap<u32, Memory>>;

pub(super) fn find(compilation: &mut Compilation<'_>, order: &[NodeId]) -> Objects {
    let graph = &compilation.graph;
    let allocations = order
        .iter()
        .filter(|&&node| matches!(graph.op(node), Simplified(SimplifiedOp::Allocate(_))));
    let mut objects: Objects = allocations.map(|&node| (node, BTreeMap::new())).collect();
    if objects.is_empty() {
        return objects;
    }
    let mut escaping = Vec::new();
    // Allocations that are stored in others, and the fields through which they could get out:
    // those that are loaded, or that may need a phi.
    let (mut nested, mut leaky) = (Vec::new(), BTreeSet::new());
    for &node in order.iter().filter(|&&node| !graph.op(node).is_state()) {
        let Some(access) = Access::of(graph, node) else {
            escaping.extend(
                graph
                    .values(node)
                    .iter()
                    .copied()
                    .chain(graph.context(node))
                    .filter(|value| objects.contains_key(value)),
            );
            continue;
        };
        if access.stored.is_none() || graph.control(node) != graph.control(access.object) {
            leaky.insert((access.object, access.offset));
        }
        if let Some(stored) = access.stored {
            // Code behind a check that always fails may take the object for another kind. A deopt
            // could then not tell in which form to store the field.
            let earlier =
                objects.entry(access.object).or_default().insert(access.offset, access.memory);
            escaping.extend(
                earlier.is_some_and(|earlier| earlier != access.memory).then_some(access.object),
            );
            nested.extend(objects.contains_key(&stored).then_some((
                access.object,
                access.offset,
                stored,
            )));
        }
    }
    escaping.extend(
        nested
            .iter()
            .filter(|&&(outer, offset, _)| leaky.contains(&(outer, offset)))
            .map(|&(.., inner)| inner),
    );
    let remove_escaping = |objects: &mut Objects, mut escaping: Vec<NodeId>| {
        while let Some(object) = escaping.pop() {
            if objects.remove(&object).is_some() {
                escaping.extend(
                    nested.iter().filter(|&&(outer, ..)| outer == object).map(|&(.., inner)| inner),
                );
            }
        }
    };
    remove_escaping(&mut objects, escaping);

    let mut words = 0;
    let is_refused = |(&object, fields): (&NodeId, &BTreeMap<u32, Memory>)| {
        words += fields.len() as u32 + 1;
        (words > MAX_WORDS || !compilation.allows(Rule::ReplaceAllocation, object))
            .then_some(object)
    };
    let refused = objects.iter().filter_map(is_refused).collect();
    remove_escaping(&mut objects, refused);
    objects
}
