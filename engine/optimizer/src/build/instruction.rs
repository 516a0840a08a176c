//! One instruction: its operands in, its result out.

use birdstrike_base::faults::Fault;
use birdstrike_bytecode::{Instruction, Offset, Predicate, Register, RuntimeFunction};

use super::{Builder, Flow, Unreachable};
use crate::ir::{Constant, Field, JsOp, NodeId, Op, Reason, Simplified, SimplifiedOp, TypeTest};
use crate::rules::Rule;

impl Builder<'_> {
    /// Succeeds if control goes on to the next instruction.
    pub(super) fn build_instruction(&mut self, instruction: Instruction) -> Flow<()> {
        let offset = self.frame().offset.0;
        if self.options.deopt_at.is_some_and(|point| point.offset == offset && !point.is_lazy) {
            let checkpoint = self.checkpoint();
            self.add_forced_site(checkpoint);
        }
        let result = match instruction {
            Instruction::Move { src, .. } => self.get(src),
            Instruction::LoadInt { value, .. } => self.graph.number(value),
            Instruction::LoadConstant { constant, .. } => {
                let constant = self.broker.constant(self.function(), constant);
                self.graph.constant(constant)
            }
            Instruction::LoadUndefined { .. } => self.undefined(),
            Instruction::LoadNull { .. } => self.graph.constant(Constant::Null),
            Instruction::LoadBoolean { value, .. } => self.graph.boolean(value),
            Instruction::LoadHole { .. } => self.graph.constant(Constant::Hole),
            Instruction::ThrowIfHole { src, .. } => return self.throw_if_hole(src),
            Instruction::CoerceThis => self.coerce_this(),
            Instruction::CreateContext { parent, size, .. } => {
                self.create_context(self.get(parent), size)
            }
            Instruction::CloneContext { src, size, .. } => self.clone_context(self.get(src), size),
            Instruction::LoadContext { context, depth, index, .. } => {
                let context = self.context_at(context, depth);
                self.load(context, Field::context_slot(index))
            }
            Instruction::StoreContext { context, src, depth, index } => {
                let context = self.context_at(context, depth);
                self.store(context, Field::context_slot(index), self.get(src));
                return Ok(());
            }
            Instruction::LoadInternal { context, depth, index, .. } => {
                let context = self.context_at(context, depth);
                self.load(context, Field::internal_slot(index))
            }
            Instruction::StoreInternal { context, src, index } => {
                self.store(self.get(context), Field::internal_slot(index), self.get(src));
                return Ok(());
            }
            Instruction::Field { op, object, key, src, slot, .. } => {
                self.access_field(op, [object, key, src].map(|register| self.get(register)), slot)?
            }
            Instruction::Invoke { form, callee, receiver, arguments, slot, .. } => self.invoke(
                form,
                slot,
                [self.get(callee), self.get(receiver)],
                &self.list(arguments),
            )?,
            Instruction::LoadGlobal { slot, .. } => self.load_global(slot),
            Instruction::StoreGlobal { src, slot } => self.store_global(slot, self.get(src)),
            Instruction::GetProperty { object, slot, .. } => {
                self.get_property(self.get(object), slot)?
            }
            Instruction::SetProperty { object, src, slot } => {
                self.set_property(self.get(object), slot, self.get(src))?
            }
            Instruction::GetElement { object, key, slot, .. } => {
                self.get_element(self.get(object), self.get(key), slot)?
            }
            Instruction::SetElement { object, key, src, slot } => {
                self.set_element(self.get(object), self.get(key), self.get(src), slot)?
            }
            Instruction::Binary { op, lhs, rhs, slot, .. } => {
                let right = self.operand(rhs);
                let left = match self.instruction_before(2) {
                    Some(Instruction::Move { dst, src })
                        if dst == lhs
                            && self.instruction_before(1).and_then(|it| it.written())
                                == Some(src)
                            && self.options.planted(Fault::OperandIsReadLate) =>
                    {
                        src
                    }
                    _ => lhs,
                };
                self.binary(op, self.get(left), right, slot)?
            }
            Instruction::Unary { op, src, slot, .. } => self.unary(op, self.get(src), slot)?,
            Instruction::Compare { op, lhs, rhs, slot, .. } => {
                let right = self.operand(rhs);
                self.compare(op, self.get(lhs), right, slot)?
            }
            Instruction::Test { predicate, src, expected, .. } => {
                let answer = self.test(predicate, self.get(src));
                if expected { answer } else { self.emit(SimplifiedOp::Not, &[answer]) }
            }
            Instruction::TypeOf { src, .. } => self.emit(JsOp::TypeOf, &[self.get(src)]),
            Instruction::InstanceOf { object, constructor, slot, .. } => {
                self.instance_of(self.get(object), self.get(constructor), slot)?
            }
            Instruction::CreateClosure { context, function, .. } => {
                self.create_closure(function, self.get(context))
            }
            Instruction::CreateObject { values, slot, .. } => {
                self.create_object(slot, &self.list(values))
            }
            Instruction::CreateArray { values, slot, .. } => {
                self.create_array(slot, &self.list(values))
            }
            Instruction::Call { callee, arguments, slot, .. } => {
                let this = self.undefined();
                self.call_at(slot, self.get(callee), this, &self.list(arguments))?
            }
            Instruction::CallMethod { callee, this, arguments, slot, .. } => {
                self.call_at(slot, self.get(callee), self.get(this), &self.list(arguments))?
            }
            Instruction::Construct { callee, arguments, slot, .. } => {
                self.construct_at(slot, self.get(callee), &self.list(arguments))?
            }
            Instruction::CallRuntime { function, arguments, .. } => {
                self.call_runtime(function, &self.list(arguments))?
            }
            Instruction::Jump { target } => {
                self.jump(target, self.state.clone());
                return Err(Unreachable);
            }
            Instruction::JumpIfTest { predicate, src, expected, target } => {
                let answer = self.test(predicate, self.get(src));
                return self.jump_if(answer, expected, target);
            }
            Instruction::JumpIfCompare { op, lhs, rhs, slot, target } => {
                return self.jump_if_compare(op, lhs, rhs, slot, true, target);
            }
            Instruction::JumpUnlessCompare { op, lhs, rhs, slot, target } => {
                return self.jump_if_compare(op, lhs, rhs, slot, false, target);
            }
            Instruction::JumpLoop { .. } => return self.build_back_edge(),
            Instruction::Return { src } => return self.build_return(self.get(src)),
            Instruction::Throw { src } => return self.throw(self.get(src)),
        };
        instruction.written().inspect(|&dst| self.set(dst, result));
        Ok(())
    }

    fn call_runtime(&mut self, function: RuntimeFunction, arguments: &[NodeId]) -> Flow<NodeId> {
        use RuntimeFunction::*;
        let lowered = match (function, arguments) {
            (Native(birdstrike_bytecode::Native::DeoptimizeNow), _) => {
                return self.exit(Op::Deoptimize(Reason::Requested), &[]);
            }
            (
                ThrowReferenceError | ThrowTypeError | ThrowIsNot | ThrowNotDefined
                | ThrowNoInstance,
                _,
            ) => {
                // No feedback says whether this has run. If it has, the guess fails once.
                self.cut_if_unreached(false)?;
                self.emit_call(JsOp::CallRuntime(function), arguments);
                return self.exit(Op::Unreachable, &[]);
            }
            (IteratesByIndex, &[value]) => self.iterates_by_index(value),
            (CloseIterator | CloseIteratorQuietly, &[iterator, index]) => {
                self.close_iterator(function, iterator, index)
            }
            (ToString | ToPropertyKey, &[value]) => {
                self.allows(Rule::SkipStringConversion).then(|| {
                    let is_string = self.emit(SimplifiedOp::Is(TypeTest::String), &[value]);
                    self.if_else(
                            is_string,
                            |builder| {
                                Ok(builder.emit(SimplifiedOp::Refine(TypeTest::String), &[value]))
                            },
                            |builder| Ok(builder.emit_call(JsOp::CallRuntime(function), arguments)),
                        )
                })
            }
            _ => None,
        };
        lowered.unwrap_or_else(|| Ok(self.emit_call(JsOp::CallRuntime(function), arguments)))
    }

    pub(super) fn jump_if(
        &mut self,
        condition: NodeId,
        expected: bool,
        target: Offset,
    ) -> Flow<()> {
        let mut taken = self.branch(condition);
        if expected {
            std::mem::swap(&mut taken, &mut self.state);
        }
        self.jump(target, taken);
        Ok(())
    }

    fn instruction_before(&self, distance: usize) -> Option<Instruction> {
        let frame = self.frame();
        Some(frame.view.code.instructions[frame.offset.index().checked_sub(distance)?])
    }

    fn context_at(&mut self, register: Register, depth: u16) -> NodeId {
        (0..depth).fold(self.get(register), |context, _| self.load(context, Field::CONTEXT_PARENT))
    }

    fn test(&mut self, predicate: Predicate, value: NodeId) -> NodeId {
        let op =
            TypeTest::of_predicate(predicate).map_or(SimplifiedOp::ToBoolean, SimplifiedOp::Is);
        self.emit(op, &[value])
    }

    fn throw_if_hole(&mut self, register: Register) -> Flow<()> {
        let value = self.get(register);
        let initialized = if self.may_guess(()) && self.allows(Rule::SpeculateInitialized) {
            let is_captured =
                matches!(self.graph.op(value), Simplified(SimplifiedOp::LoadField(_)));
            if is_captured && self.options.planted(Fault::CapturedBindingIsInitialized) {
                return Ok(());
            }
            self.check(TypeTest::NotHole, value)
        } else {
            let is_hole = self.emit(SimplifiedOp::Is(TypeTest::Hole), &[value]);
            let throw = |builder: &mut Self| {
                builder.emit_call(JsOp::ThrowUninitialized, &[]);
                builder.exit(Op::Unreachable, &[])
            };
            self.if_else(is_hole, throw, |builder| {
                Ok(builder.emit(SimplifiedOp::Refine(TypeTest::NotHole), &[value]))
            })?
        };
        self.set(register, initialized);
        Ok(())
    }

    fn coerce_this(&mut self) -> NodeId {
        let this = self.get(Register::THIS);
        let is_likely_object =
            !self.frame().view.has_coerced_this && self.graph.as_constant(this).is_none();
        if is_likely_object && self.may_guess(()) && self.allows(Rule::SpeculateObjectThis) {
            self.check(TypeTest::Object, this)
        } else {
            self.emit(JsOp::CoerceThis, &[this])
        }
    }

    fn build_return(&mut self, value: NodeId) -> Flow<()> {
        if self.options.verify_frames {
            self.new_checkpoint();
        }
        if self.frames.len() == 1 {
            return self.exit(Op::Return, &[value]);
        }
        let state = self.state.clone();
        self.frame_mut().returns.push((state, value));
        Err(Unreachable)
    }

    fn throw(&mut self, exception: NodeId) -> Flow<()> {
        if let Some(depth) = self.catching_frame() {
            self.jump_to_handler(depth, exception);
            return Err(Unreachable);
        }
        self.emit_call(JsOp::Throw, &[exception]);
        self.exit(Op::Unreachable, &[])
    }
}
