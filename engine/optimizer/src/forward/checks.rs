//! Checks and tests whose answers are known, and operators that are simpler for what is known.

use super::Pass;
use crate::broker::StandardCell;
use crate::ir::{
    Constant, JsOp, NodeId, Op, Rep, Simplified, SimplifiedOp, StateUse, Type, TypeTest,
};
use crate::rules::Rule;

impl Pass<'_, '_> {
    fn narrow(&mut self, value: NodeId, by: Type) {
        if !self.op(value).is_constant() {
            self.known.narrow(value, self.block, self.type_of(value).intersect(by));
        }
    }

    pub(super) fn check(&mut self, node: NodeId, test: TypeTest) -> Option<()> {
        let value = self.input(node, 0);
        if test == TypeTest::Int32 && self.check_int32_result(node, value).is_some() {
            return Some(());
        }
        if self.type_of(value).is(test.accepted())
            && self.replace(Rule::UseKnownType, node, value).is_some()
        {
            return Some(());
        }
        match (test, self.rep(value)) {
            (TypeTest::Int32, Rep::Float64) => {
                self.keep_as(node, SimplifiedOp::CheckedFloat64ToInt32, &[value]);
                return Some(());
            }
            (TypeTest::Int32, Rep::Word32) if !self.type_of(value).is(Type::INT32) => {
                self.keep_as(node, SimplifiedOp::CheckedUint32ToInt32, &[value])
            }
            _ => self.keep(node),
        }
        self.refine_as(node, value, test)
    }

    pub(super) fn refine(&mut self, node: NodeId, test: TypeTest) -> Option<()> {
        self.refine_as(node, self.input(node, 0), test)
    }

    fn refine_as(&mut self, node: NodeId, value: NodeId, test: TypeTest) -> Option<()> {
        self.narrow(value, test.accepted());
        self.replacements[node] = Some(value);
        Some(())
    }

    pub(super) fn deoptimize_if(&mut self, node: NodeId, bit: bool) -> Option<()> {
        let condition = self.input(node, 0);
        if !(self.type_of(condition).is(Type::boolean(!bit))
            && self.allows(Rule::UseKnownType, node))
        {
            self.keep(node);
            self.assume(condition, !bit);
        }
        Some(())
    }

    /// In an arm of a branch, the condition is decided.
    pub(super) fn learn_from_branch(&mut self) {
        let head = self.outline.cfg.blocks[self.block].head;
        if let op @ (Op::IfTrue | Op::IfFalse) = self.op(head) {
            let branch = self.compilation.graph.control(head);
            self.assume(self.compilation.graph.value(branch, 0), op == Op::IfTrue);
        }
    }

    fn assume(&mut self, condition: NodeId, holds: bool) {
        self.narrow(condition, Type::boolean(holds));
        if holds && let Simplified(SimplifiedOp::Is(test)) = self.op(condition) {
            self.narrow(self.compilation.graph.value(condition, 0), test.accepted());
        }
    }

    #[track_caller]
    fn decide(&mut self, node: NodeId, answer: bool) -> Option<()> {
        let answer = self.compilation.graph.boolean(answer);
        self.replace(Rule::UseKnownType, node, answer)
    }

    #[track_caller]
    fn simplify_to(&mut self, node: NodeId, op: SimplifiedOp, values: &[NodeId]) -> Option<()> {
        self.allows(Rule::UseKnownOperands, node).then(|| self.keep_as(node, op, values))
    }

    pub(super) fn simplify(&mut self, node: NodeId, op: SimplifiedOp) -> Option<()> {
        use SimplifiedOp::*;
        let first = self.replaced(*self.compilation.graph.values(node).first()?);
        match op {
            Is(test) if self.type_of(first).is(test.accepted()) => self.decide(node, true),
            Is(test) if !self.type_of(first).maybe(test.accepted()) => self.decide(node, false),
            IsShape(shapes) if let Simplified(Shape(shape)) = self.op(first) => {
                self.decide(node, shapes.contains(shape))
            }
            HasThrown if self.op(first).row().state != StateUse::Lazy => self.decide(node, false),
            Identical if self.compilation.graph.as_cell(first).is_some() => {
                let other = self.input(node, 1);
                self.compilation
                    .graph
                    .as_cell(other)
                    .and_then(|_| self.decide(node, first == other))
            }
            ToBoolean => match self.rep(first) {
                _ if self.type_of(first).is(Type::BOOLEAN) => {
                    self.replace(Rule::UseKnownOperands, node, first)
                }
                Rep::Float64 => self.simplify_to(node, Float64ToBit, &[first]),
                _ if self.fits_word32(first) => self.simplify_to(node, Word32ToBit, &[first]),
                _ => None,
            },
            StrictEqual => {
                let operands = [first, self.input(node, 1)];
                // Only these can be equal without being the same word.
                let by_content = Type::NUMBER.union(Type::STRING).union(Type::BIGINT);
                if operands.iter().all(|&operand| self.type_of(operand).maybe(by_content)) {
                    return None;
                }
                self.simplify_to(node, Identical, &operands)
            }
            _ => None,
        }
    }

    pub(super) fn simplify_js(&mut self, node: NodeId, op: JsOp) -> Option<()> {
        let first = self.replaced(*self.compilation.graph.values(node).first()?);
        match op {
            JsOp::CoerceThis if self.type_of(first).is(Type::OBJECT) => {
                self.replace(Rule::UseKnownOperands, node, first)
            }
            JsOp::CoerceThis if self.type_of(first).is(Type::NULLISH) => {
                let global = self.compilation.broker.standard_cell(StandardCell::GlobalObject);
                let global = self.compilation.graph.constant(Constant::Cell(global));
                self.replace(Rule::UseKnownOperands, node, global)
            }
            JsOp::InstanceOf => {
                let constructor = self.compilation.graph.as_cell(self.input(node, 1))?;
                let prototype = self.compilation.broker.instance_prototype(constructor)?;
                let prototype = self.compilation.graph.cell(prototype);
                self.simplify_to(node, SimplifiedOp::HasPrototype, &[first, prototype])
            }
            _ => None,
        }
    }
}
