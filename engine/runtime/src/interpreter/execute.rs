//! The slow path of each instruction: its whole meaning, and the feedback that it leaves.

use birdstrike_base::builtin::Builtin;
use birdstrike_base::feedback::TypeFeedback;
use birdstrike_bytecode::{CompareOp, Instruction, Offset, Operand, Register, TypeSlot};

use super::Frame;
use crate::{CallFeedback, JsResult, Value, Vm};

impl Frame {
    /// Runs one instruction that has a slow path, and returns the offset of the next.
    ///
    /// # Panics
    ///
    /// On moves, loads of constants, context slots, `Test`, `Return`, and jumps that compare nothing.
    #[inline(never)]
    pub fn execute(self, vm: &mut Vm, offset: Offset) -> JsResult<Offset> {
        let function = self.function;
        let (feedback, strict) = (&function.feedback, function.code.strict);
        let next = Offset(offset.0 + 1);
        vm.stack.offset = offset;
        let (dst, value) = match function.code.instructions[offset.index()] {
            Instruction::ThrowIfHole { src, name } if self.get(src).is_hole() => {
                let name = vm.to_string(function.constants[name.index()])?.to_text(vm);
                return Err(vm.uninitialized_error(&name));
            }
            Instruction::ThrowIfHole { .. } => return Ok(next),
            Instruction::CoerceThis => {
                function.has_coerced_this.set(true);
                (Register::THIS, vm.coerce_this(self.get(Register::THIS)))
            }
            Instruction::CreateContext { dst, parent, size } => {
                (dst, vm.new_context(self.get(parent), size))
            }
            Instruction::CloneContext { dst, src, .. } => (dst, vm.clone_context(self.get(src))),
            Instruction::LoadGlobal { dst, slot, in_typeof } => {
                (dst, vm.load_global(&feedback.globals[slot.index()], in_typeof)?)
            }
            Instruction::StoreGlobal { src, slot } => {
                return vm
                    .store_global(&feedback.globals[slot.index()], self.get(src), strict)
                    .map(|()| next);
            }
            Instruction::GetProperty { dst, object, slot } => {
                (dst, feedback.properties[slot.index()].load(vm, self.get(object))?)
            }
            Instruction::SetProperty { object, src, slot } => {
                return feedback.properties[slot.index()]
                    .store(vm, self.get(object), self.get(src), strict)
                    .map(|()| next);
            }
            Instruction::GetElement { dst, object, key, slot } => (
                dst,
                vm.load_element(&feedback.elements[slot.index()], self.get(object), self.get(key))?,
            ),
            Instruction::SetElement { object, key, src, slot } => {
                let slot = &feedback.elements[slot.index()];
                return vm
                    .store_element(slot, self.get(object), self.get(key), self.get(src), strict)
                    .map(|()| next);
            }
            Instruction::Binary { op, dst, lhs, rhs, slot } => {
                let (left, right) = (self.get(lhs), self.operand(rhs));
                (dst, self.with_feedback(vm, slot, [left, right], |vm| vm.binary(op, left, right))?)
            }
            Instruction::Unary { op, dst, src, slot } => {
                let operand = self.get(src);
                (dst, self.with_feedback(vm, slot, [operand; 2], |vm| vm.unary(op, operand))?)
            }
            Instruction::Compare { op, dst, lhs, rhs, slot } => {
                (dst, self.compare(vm, op, lhs, rhs, slot)?.into())
            }
            Instruction::JumpIfCompare { op, lhs, rhs, slot, target } => {
                return Ok(if self.compare(vm, op, lhs, rhs, slot)? { target } else { next });
            }
            Instruction::JumpUnlessCompare { op, lhs, rhs, slot, target } => {
                return Ok(if self.compare(vm, op, lhs, rhs, slot)? { next } else { target });
            }
            Instruction::TypeOf { dst, src } => (dst, vm.type_of(self.get(src))),
            Instruction::InstanceOf { dst, object, constructor, slot } => {
                feedback.calls[slot.index()].record(vm, self.get(constructor), Value::UNDEFINED);
                (dst, vm.instance_of(self.get(object), self.get(constructor))?.into())
            }
            Instruction::CreateClosure { dst, context, function: index } => {
                let child = function.child(vm, index);
                (dst, vm.new_closure(child, self.get(context)).into())
            }
            Instruction::CreateObject { dst, values, slot } => {
                (dst, feedback.objects[slot.index()].instantiate(vm, self.list(values)).into())
            }
            Instruction::CreateArray { dst, values, slot } => {
                (dst, vm.new_array_at(feedback.arrays[slot.index()], self.list(values)).into())
            }
            Instruction::Call { dst, callee, arguments, slot } => {
                feedback.calls[slot.index()].record(vm, self.get(callee), Value::UNDEFINED);
                (dst, vm.call(self.get(callee), Value::UNDEFINED, self.list(arguments))?)
            }
            Instruction::CallMethod { dst, callee, this, arguments, slot } => {
                feedback.calls[slot.index()].record(vm, self.get(callee), self.get(this));
                (dst, vm.call(self.get(callee), self.get(this), self.list(arguments))?)
            }
            Instruction::Construct { dst, callee, arguments, slot } => (
                dst,
                feedback.calls[slot.index()].construct(
                    vm,
                    self.get(callee),
                    self.list(arguments),
                )?,
            ),
            Instruction::Invoke { form, dst, callee, receiver, arguments, slot } => {
                let head = [self.get(callee), self.get(receiver)];
                (dst, feedback.calls[slot.index()].invoke(vm, form, head, self.list(arguments))?)
            }
            Instruction::Field { op, dst, object, key, src, slot } => {
                let operands = [object, key, src].map(|register| self.get(register));
                (dst, feedback.fields[slot.index()].access(vm, op, operands)?)
            }
            Instruction::CallRuntime { function: runtime_function, dst, arguments } => {
                (dst, vm.call_runtime(function, runtime_function, self.list(arguments))?)
            }
            Instruction::Throw { src } => return Err(vm.throw(self.get(src))),
            other => panic!("{other:?} has no slow path"),
        };
        self.set(dst, value);
        Ok(next)
    }

    /// Records the operands first, so that an operation that throws leaves feedback too.
    #[inline]
    fn with_feedback(
        self,
        vm: &mut Vm,
        slot: TypeSlot,
        [left, right]: [Value; 2],
        run: impl FnOnce(&mut Vm) -> JsResult<Value>,
    ) -> JsResult<Value> {
        let slot = &self.function.feedback.types[slot.index()];
        vm.widen_types(slot, left.type_feedback().with(right.type_feedback()));
        let result = run(vm)?;
        if result.type_feedback() == TypeFeedback::DOUBLE
            && !TypeFeedback::DOUBLE.is_within(slot.get())
        {
            vm.widen_types(slot, TypeFeedback::DOUBLE_RESULT);
        } else if let Some(integer) = result.as_bigint() {
            vm.widen_types(slot, integer.type_feedback());
        }
        Ok(result)
    }

    #[inline]
    fn compare(
        self,
        vm: &mut Vm,
        op: CompareOp,
        lhs: Register,
        rhs: Operand,
        slot: TypeSlot,
    ) -> JsResult<bool> {
        let (left, right) = (self.get(lhs), self.operand(rhs));
        vm.widen_types(
            &self.function.feedback.types[slot.index()],
            left.type_feedback().with(right.type_feedback()),
        );
        vm.compare(op, left, right)
    }
}

impl CallFeedback {
    /// `new callee(...arguments)`, which makes the site an allocation site if the callee is `Array`.
    pub fn construct(&self, vm: &mut Vm, callee: Value, arguments: &[Value]) -> JsResult<Value> {
        self.record(vm, callee, Value::UNDEFINED);
        if callee.as_object().and_then(|callee| vm.builtin_of(callee))
            == Some(Builtin::ArrayConstructor)
        {
            match arguments {
                [length] if length.is_number() => {
                    if let Some(length @ 0..) = length.as_int() {
                        return vm
                            .new_holey_array_at(self.array_site.get(), length as u32)
                            .map(Value::from);
                    }
                }
                _ => return Ok(vm.new_array_at(self.array_site.get(), arguments).into()),
            }
        }
        vm.construct(callee, arguments, callee)
    }
}
