//! The fields whose values are known. A store or a call makes the pass forget those that it may change.

use birdstrike_base::layout::{Class, ShapeId};
use cranelift_entity::SecondaryMap;

use super::{Outline, Pass};
use crate::ir::{BlockId, Field, Graph, NodeId, Op, Regions, Row, Simplified, SimplifiedOp};
use crate::rules::Rule;

/// Beyond this the oldest are forgotten, which keeps the pass linear.
const MAX_FACTS: usize = 24;

#[derive(Clone, Copy, PartialEq)]
struct Fact {
    cell: NodeId,
    region: Regions,
    offset: u32,
    value: NodeId,
}

/// Of the fields that can change.
#[derive(Default)]
pub(super) struct KnownFields {
    current: Vec<Fact>,
    at_end: SecondaryMap<BlockId, Vec<Fact>>,
}

impl KnownFields {
    /// A merge keeps what all its predecessors know, and a loop what it does not write.
    pub fn enter(&mut self, outline: &Outline, block: BlockId) {
        let [first, others @ ..] = &outline.cfg.blocks[block].predecessors[..] else { return };
        self.current.clone_from(&self.at_end[*first]);
        match outline.written_in_loop.get(&block) {
            Some(written) => self.current.retain(|fact| !written.interferes(fact.region)),
            None => self
                .current
                .retain(|fact| others.iter().all(|&other| self.at_end[other].contains(fact))),
        }
    }

    pub fn leave(&mut self, block: BlockId) {
        self.at_end[block] = std::mem::take(&mut self.current);
    }

    fn find(&self, cell: NodeId, field: Field) -> Option<NodeId> {
        let place = (cell, field.region(), field.offset);
        self.current.iter().find(|it| (it.cell, it.region, it.offset) == place).map(|it| it.value)
    }

    fn learn(&mut self, cell: NodeId, field: Field, value: NodeId) {
        if self.current.len() == MAX_FACTS {
            self.current.remove(0);
        }
        self.current.push(Fact { cell, region: field.region(), offset: field.offset, value });
    }

    pub fn note_effects(&mut self, graph: &mut Graph, node: NodeId, row: &Row) {
        match graph.op(node) {
            Simplified(SimplifiedOp::StoreField(field)) => {
                let written = graph.value(node, 0);
                let is_new = |cell| matches!(graph.op(cell), Simplified(SimplifiedOp::Allocate(_)));
                self.current.retain(|fact| {
                    (fact.region, fact.offset) != (field.region(), field.offset)
                        || (fact.cell != written && is_new(fact.cell) && is_new(written))
                });
            }
            Simplified(SimplifiedOp::Allocate(new)) if new.class >= Class::FIRST_OBJECT => {
                let shape = graph.leaf(SimplifiedOp::Shape(ShapeId(new.shape_or_capacity)));
                self.learn(node, Field::SHAPE, shape);
            }
            _ if row.writes == Regions::NONE => {}
            _ => self.current.retain(|fact| !row.writes.interferes(fact.region)),
        }
    }
}

impl Pass<'_, '_> {
    pub(super) fn load_field(&mut self, node: NodeId, field: Field) -> Option<()> {
        let cell = self.input(node, 0);
        if field.region() == Regions::NONE {
            let constant = self.compilation.graph.as_cell(cell)?;
            let value = self.compilation.broker.immutable_field(constant, field.kind)?;
            let value = self.compilation.graph.constant(value);
            return self.replace(Rule::UseKnownField, node, value);
        }
        let known = self.fields.find(cell, field);
        known.and_then(|value| self.replace(Rule::UseKnownField, node, value)).or_else(|| {
            self.keep(node);
            self.fields.learn(cell, field, node);
            Some(())
        })
    }

    pub(super) fn store_field(&mut self, node: NodeId, field: Field) -> Option<()> {
        let (cell, value) = (self.input(node, 0), self.input(node, 1));
        self.keep(node);
        if field.region() == Regions::NONE {
            self.known.learn(Op::from(SimplifiedOp::LoadField(field)), &[cell], self.block, value);
        } else {
            self.fields.learn(cell, field, value);
        }
        Some(())
    }
}
