//! The abstract frame, and how nodes are added to its chains.

use birdstrike_base::faults::Fault;
use birdstrike_base::layout::ShapeId;
use birdstrike_bytecode::{Offset, Operand, Register, RegisterList};
use smallvec::SmallVec;

use super::{Builder, Flow, Unreachable};
use crate::ir::{
    Arity, Field, FieldKind, Inputs, NodeId, Op, Regions, Rep, Simplified, SimplifiedOp, StateUse,
    TypeTest,
};

#[derive(Clone)]
pub(super) struct State {
    pub registers: Vec<NodeId>,
    pub effect: NodeId,
    pub control: NodeId,
    /// A frame state from which the interpreter can redo all that has happened since.
    pub checkpoint: Option<NodeId>,
    /// Whether a deopt could be forced since the checkpoint and the latest write.
    pub has_passed_site: bool,
    /// Shapes that objects probably have. They only choose among guesses, which are still checked.
    pub shape_hints: SmallVec<[(NodeId, ShapeId); 4]>,
}

impl State {
    pub fn new(start: NodeId, registers: Vec<NodeId>) -> State {
        State {
            registers,
            effect: start,
            control: start,
            checkpoint: None,
            has_passed_site: false,
            shape_hints: SmallVec::new(),
        }
    }
}

impl Builder<'_> {
    pub(super) fn get(&self, register: Register) -> NodeId {
        self.state.registers[register.index()]
    }

    pub(super) fn set(&mut self, register: Register, value: NodeId) {
        self.state.registers[register.index()] = value;
    }

    pub(super) fn operand(&mut self, operand: Operand) -> NodeId {
        match operand {
            Operand::Register(register) => self.get(register),
            Operand::Int(int) => self.graph.number(int),
        }
    }

    pub(super) fn list(&self, list: RegisterList) -> Vec<NodeId> {
        list.iter().map(|register| self.get(register)).collect()
    }

    /// Adds a node that runs no program code, with the inputs that its row asks for.
    pub(super) fn emit(&mut self, op: impl Into<Op>, values: &[NodeId]) -> NodeId {
        let op = op.into();
        let frame_state = (op.row().state == StateUse::Eager).then(|| self.checkpoint());
        self.append(op, Inputs { values, frame_state, ..Inputs::default() })
    }

    pub(super) fn append(&mut self, op: impl Into<Op>, inputs: Inputs<'_>) -> NodeId {
        let op = op.into();
        let row = op.row();
        let (effect, control) = ([self.state.effect], [self.state.control]);
        let effects = if row.effects == Arity::One { &effect[..] } else { &[] };
        let controls = if row.controls == Arity::One { &control[..] } else { &[] };
        let node = self.graph.add(op, Inputs { effects, controls, ..inputs });
        if let Some(sequence) = &mut self.sequence {
            sequence.push((self.state.control, node));
        }
        if row.effects == Arity::One {
            self.state.effect = node;
        }
        self.allocations += usize::from(row.allocates);
        self.state.has_passed_site &= row.writes == Regions::NONE;
        node
    }

    /// Ends the current path with a node that leaves the function.
    pub(super) fn exit<T>(&mut self, op: Op, values: &[NodeId]) -> Flow<T> {
        let node = self.emit(op, values);
        self.exits.push(node);
        Err(Unreachable)
    }

    pub(super) fn check(&mut self, test: TypeTest, value: NodeId) -> NodeId {
        self.emit(SimplifiedOp::Check(test), &[value])
    }

    pub(super) fn load(&mut self, cell: NodeId, field: Field) -> NodeId {
        self.emit(SimplifiedOp::LoadField(field), &[cell])
    }

    pub(super) fn store(&mut self, cell: NodeId, field: Field, value: NodeId) {
        self.emit(SimplifiedOp::StoreField(field), &[cell, value]);
        if !(field.kind == FieldKind::ContextSlot && self.options.planted(Fault::DeoptRepeatsStore))
        {
            self.note_write_to(cell);
        }
    }

    /// A write cannot be redone, unless its cell is younger than the checkpoint: then the
    /// interpreter would make a cell of its own.
    pub(super) fn note_write_to(&mut self, cell: NodeId) {
        let cell = self.graph.unrefined(cell);
        let is_fresh = matches!(self.graph.op(cell), Simplified(SimplifiedOp::Allocate(_)));
        self.state.checkpoint =
            self.state.checkpoint.filter(|&checkpoint| is_fresh && checkpoint < cell);
    }

    pub(super) fn hint_shape(&mut self, object: NodeId, shape: ShapeId) {
        const MAX_HINTS: usize = 8;
        let object = self.graph.unrefined(object);
        let hints = &mut self.state.shape_hints;
        hints.retain(|hint| hint.0 != object);
        hints.insert(0, (object, shape));
        hints.truncate(MAX_HINTS);
    }

    pub(super) fn shape_hint(&self, object: NodeId) -> Option<ShapeId> {
        let object = self.graph.unrefined(object);
        self.state.shape_hints.iter().find(|hint| hint.0 == object).map(|hint| hint.1)
    }

    /// Goes on where the condition holds, and returns the state where it does not.
    pub(super) fn branch(&mut self, condition: NodeId) -> State {
        let controls = &[self.emit(Op::Branch, &[condition])];
        let mut otherwise = self.state.clone();
        self.state.control = self.graph.add(Op::IfTrue, Inputs { controls, ..Inputs::default() });
        otherwise.control = self.graph.add(Op::IfFalse, Inputs { controls, ..Inputs::default() });
        otherwise
    }

    /// Builds two ways of computing one value within an instruction.
    pub(super) fn if_else(
        &mut self,
        condition: NodeId,
        then: impl FnOnce(&mut Self) -> Flow<NodeId>,
        otherwise: impl FnOnce(&mut Self) -> Flow<NodeId>,
    ) -> Flow<NodeId> {
        let otherwise_state = self.branch(condition);
        let first = then(self).map(|value| (self.state.clone(), value));
        self.state = otherwise_state;
        let second = otherwise(self).map(|value| (self.state.clone(), value));
        self.merge_values([first, second].into_iter().flatten().collect())
    }

    /// Tries the cases in order, and deoptimizes if none applies. With no reason for that, one must apply.
    pub(super) fn dispatch<Case>(
        &mut self,
        cases: &[Case],
        reason: Option<crate::ir::Reason>,
        mut applies: impl FnMut(&mut Self, &Case) -> NodeId,
        mut build: impl FnMut(&mut Self, &Case) -> Flow<NodeId>,
    ) -> Flow<NodeId> {
        self.checkpoint();
        let origin = self.graph.current_origin;
        let mut arms = Vec::new();
        for (index, case) in cases.iter().enumerate() {
            let mut next = None;
            if index + 1 < cases.len() {
                let condition = applies(self, case);
                next = Some(self.branch(condition));
            } else if let Some(reason) = reason {
                let condition = applies(self, case);
                self.deoptimize_unless(condition, reason);
            }
            arms.extend(build(self, case).map(|value| (self.state.clone(), value)));
            self.graph.current_origin = origin;
            if let Some(next) = next {
                self.state = next;
            }
        }
        self.merge_values(arms)
    }

    /// Joins paths whose registers are the same, each with a value.
    pub(super) fn merge_values(&mut self, arms: Vec<(State, NodeId)>) -> Flow<NodeId> {
        let (states, values): (Vec<_>, Vec<_>) = arms.into_iter().unzip();
        self.merge(states, None)?;
        Ok(self.phi(&values))
    }

    /// Makes the current state the join of these, with phis for the registers live at `offset`.
    pub(super) fn merge(&mut self, mut states: Vec<State>, offset: Option<Offset>) -> Flow<()> {
        if states.len() <= 1 {
            self.state = states.pop().ok_or(Unreachable)?;
            return Ok(());
        }
        self.state = states[0].clone();
        let controls: Vec<_> = states.iter().map(|state| state.control).collect();
        self.state.control =
            self.graph.add(Op::Merge, Inputs { controls: &controls, ..Inputs::default() });
        let effects: Vec<_> = states.iter().map(|state| state.effect).collect();
        if effects.iter().any(|&effect| effect != effects[0]) {
            self.state.effect = self.graph.add(
                Op::EffectPhi,
                Inputs { effects: &effects, controls: &[self.state.control], ..Inputs::default() },
            );
        }
        self.state.checkpoint.take_if(|&mut checkpoint| {
            states.iter().any(|state| state.checkpoint != Some(checkpoint))
        });
        self.state
            .shape_hints
            .retain(|hint| states.iter().all(|state| state.shape_hints.contains(hint)));
        let analysis = self.frame().view.analysis.clone();
        for register in offset.into_iter().flat_map(|offset| analysis.live_in(offset).iter()) {
            let values: SmallVec<[_; 4]> =
                states.iter().map(|state| state.registers[register.index()]).collect();
            let phi = self.phi(&values);
            self.set(register, phi);
        }
        Ok(())
    }

    /// The value at the merge that is the current control.
    fn phi(&mut self, values: &[NodeId]) -> NodeId {
        if values.iter().all(|&value| value == values[0])
            || (values.first() == values.last()
                && self.options.planted(Fault::MergeSkipsMiddleBranch))
        {
            values[0]
        } else {
            self.emit(Op::Phi(Rep::Tagged), values)
        }
    }
}
