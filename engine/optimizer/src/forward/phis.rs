//! The form of each phi. At a merge all its inputs have been visited. In a loop's header the value that
//! comes round the back edge has not, so its type is read off the operators that will compute it.

use birdstrike_bytecode::BinaryOp;
use smallvec::SmallVec;

use super::Pass;
use super::known::type_by_operator;
use crate::ir::{BlockId, NodeId, Op, Rep, Simplified, SimplifiedOp, Type};
use crate::lowering::is_bitwise;
use crate::rules::Rule;

/// How many phis are looked through to foresee one value.
const MAX_FORESEEN: usize = 12;

impl Pass<'_, '_> {
    pub(super) fn visit_phi(&mut self, phi: NodeId, block: BlockId) {
        let outline = self.outline;
        let predecessors = &outline.cfg.blocks[block].predecessors;
        let incoming = || predecessors.iter().copied().enumerate().filter(|it| it.1 < block);
        let (mut known, mut has_unboxed) = (Type::NONE, false);
        for (index, from) in incoming() {
            self.block = from;
            known = known.union(self.type_of(self.input(phi, index)));
            has_unboxed |= self.rep(self.input(phi, index)) != Rep::Tagged
                || self.op(self.input(phi, index)).is_constant();
        }
        if outline.written_in_loop.contains_key(&block) {
            let next = self.compilation.graph.value(phi, 1);
            known = known.union(self.foresee(next, phi, &mut SmallVec::new()));
            has_unboxed = true;
        }
        let rep = match known {
            _ if !has_unboxed => Rep::Tagged,
            _ if known.is(Type::BOOLEAN) => Rep::Bit,
            _ if known.is(Type::INT32) || known.is(Type::UINT32) => Rep::Word32,
            _ if known.is(Type::NUMBER) => Rep::Float64,
            _ => Rep::Tagged,
        };
        let is_unboxed = rep != Rep::Tagged && self.allows(Rule::UnboxPhi, phi);
        let rep = if is_unboxed { rep } else { Rep::Tagged };
        self.compilation.graph.set_op(phi, Op::Phi(rep));
        self.known.define(phi, block, known);
        self.nodes[block].push(phi);
        incoming().for_each(|(index, from)| self.convert_input(phi, index, from));
    }

    /// If the current block ends in a back edge, gives the loop's phis what comes round it.
    pub(super) fn close_loop(&mut self) {
        let (outline, latch) = (self.outline, self.block);
        let [header] = outline.cfg.blocks[latch].successors[..] else { return };
        if header <= latch {
            for &node in &outline.members[header] {
                let Op::Phi(_) = self.op(node) else { break };
                self.convert_input(node, 1, latch);
            }
        }
    }

    /// The conversion goes at the end of the predecessor.
    fn convert_input(&mut self, phi: NodeId, index: usize, from: BlockId) {
        self.block = from;
        self.compilation.graph.current_origin = self.compilation.graph.origin(phi);
        let converted = self.convert(self.input(phi, index), self.rep(phi));
        self.compilation.graph.set_value(phi, index, converted);
    }

    /// What a value can be besides what the loop's `phi` is.
    fn foresee(&self, value: NodeId, phi: NodeId, seen: &mut SmallVec<[NodeId; 8]>) -> Type {
        use SimplifiedOp::*;
        match self.op(value) {
            _ if value == phi || seen.contains(&value) => Type::NONE,
            op if op.is_constant() => type_by_operator(op),
            // It was made before the loop, or is an earlier phi of its header.
            _ if value < phi => self.known.own_type(&self.compilation.graph, self.replaced(value)),
            Op::Phi(_) if seen.len() < MAX_FORESEEN => {
                seen.push(value);
                let inputs = self.compilation.graph.values(value).iter();
                inputs.fold(Type::NONE, |all, &input| all.union(self.foresee(input, phi, seen)))
            }
            Simplified(Check(test) | Refine(test)) => test.accepted(),
            Simplified(Number(BinaryOp::ShiftRightUnsigned)) => Type::UINT32,
            Simplified(Number(op)) if is_bitwise(op) => Type::INT32,
            op => type_by_operator(op),
        }
    }
}
