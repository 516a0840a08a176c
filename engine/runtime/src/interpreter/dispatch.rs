//! The dispatch loop. A fast path applies only where the feedback has nothing to learn.

use birdstrike_base::layout::storage::CONTEXT_SLOTS;
use birdstrike_bytecode::{Instruction, Offset, Register};

use super::Frame;
use super::frame::Cursor;
use super::operators::{try_binary, try_compare, try_unary};
use crate::cache::element;
use crate::function::context_at;
use crate::{JsResult, LoopOutcome, Value, Vm};

#[inline(always)]
pub(super) fn run(vm: &mut Vm, frame: Frame, start: Offset) -> JsResult<Value> {
    if vm.frame_logs.expected.is_some() {
        dispatch::<true>(vm, frame, start)
    } else {
        dispatch::<false>(vm, frame, start)
    }
}

#[inline(never)]
fn dispatch<const CONFIRMS_FRAMES: bool>(
    vm: &mut Vm,
    frame: Frame,
    start: Offset,
) -> JsResult<Value> {
    let function = &*frame.function;
    let feedback = &function.feedback;
    let mut cursor = Cursor::new(&function.code.instructions, start);
    loop {
        // Each of these finishes the instruction. Falling out of the `match` takes the slow path.
        macro_rules! next {
            () => {{
                cursor.advance();
                continue;
            }};
        }
        macro_rules! give {
            ($dst:expr, $value:expr) => {{
                frame.set($dst, $value);
                next!()
            }};
        }
        macro_rules! jump_if {
            ($condition:expr, $target:expr) => {{
                if $condition {
                    cursor.jump($target);
                    continue;
                }
                next!()
            }};
        }
        macro_rules! call {
            ($dst:expr, $callee:expr, $this:expr, $arguments:expr, $slot:expr) => {{
                let (callee, this) = (frame.get($callee), $this);
                vm.stack.offset = cursor.offset();
                feedback.calls[$slot.index()].record(vm, callee, this);
                match vm.call(callee, this, frame.list($arguments)) {
                    Ok(result) => give!($dst, result),
                    Err(_) => jump_if!(true, frame.unwind(vm, cursor.offset())?),
                }
            }};
        }

        if CONFIRMS_FRAMES {
            vm.confirm_frame(frame, cursor.offset());
        }
        match *cursor.instruction() {
            Instruction::Move { dst, src } => give!(dst, frame.get(src)),
            Instruction::LoadInt { dst, value } => give!(dst, Value::int(value)),
            Instruction::LoadConstant { dst, constant } => {
                give!(dst, function.constants[constant.index()])
            }
            Instruction::LoadUndefined { dst } => give!(dst, Value::UNDEFINED),
            Instruction::LoadNull { dst } => give!(dst, Value::NULL),
            Instruction::LoadBoolean { dst, value } => give!(dst, value.into()),
            Instruction::LoadHole { dst } => give!(dst, Value::HOLE),
            Instruction::ThrowIfHole { src, .. } if !frame.get(src).is_hole() => next!(),
            Instruction::CoerceThis if frame.get(Register::THIS).as_object().is_some() => next!(),
            Instruction::LoadContext { dst, context, depth, index }
            | Instruction::LoadInternal { dst, context, depth, index } => {
                give!(dst, context_at(frame.get(context), depth).get(CONTEXT_SLOTS + index))
            }
            Instruction::StoreContext { context, src, depth, index } => {
                context_at(frame.get(context), depth).set(CONTEXT_SLOTS + index, frame.get(src));
                next!()
            }
            Instruction::StoreInternal { context, src, index } => {
                context_at(frame.get(context), 0).set(CONTEXT_SLOTS + index, frame.get(src));
                next!()
            }
            Instruction::LoadGlobal { dst, slot, .. } => {
                if let Some(value) = feedback.globals[slot.index()].try_load() {
                    give!(dst, value)
                }
            }
            Instruction::StoreGlobal { src, slot }
                if feedback.globals[slot.index()].try_store(frame.get(src)) =>
            {
                next!()
            }
            Instruction::GetProperty { dst, object, slot } => {
                if let Some(value) =
                    feedback.properties[slot.index()].try_load(vm, frame.get(object))
                {
                    give!(dst, value)
                }
            }
            Instruction::SetProperty { object, src, slot }
                if feedback.properties[slot.index()].try_store(
                    vm,
                    frame.get(object),
                    frame.get(src),
                ) =>
            {
                next!()
            }
            Instruction::GetElement { dst, object, key, slot } => {
                if let Some(value) = element::try_load(
                    &feedback.elements[slot.index()],
                    frame.get(object),
                    frame.get(key),
                ) {
                    give!(dst, value)
                }
            }
            Instruction::SetElement { object, key, src, slot }
                if element::try_store(
                    &feedback.elements[slot.index()],
                    frame.get(object),
                    frame.get(key),
                    frame.get(src),
                ) =>
            {
                next!()
            }
            Instruction::Binary { op, dst, lhs, rhs, slot } => {
                if let Some(value) = try_binary(
                    &feedback.types[slot.index()],
                    op,
                    frame.get(lhs),
                    frame.operand(rhs),
                ) {
                    give!(dst, value)
                }
            }
            Instruction::Unary { op, dst, src, slot } => {
                if let Some(value) = try_unary(&feedback.types[slot.index()], op, frame.get(src)) {
                    give!(dst, value)
                }
            }
            Instruction::Compare { op, dst, lhs, rhs, slot } => {
                if let Some(holds) = try_compare(
                    &feedback.types[slot.index()],
                    op,
                    frame.get(lhs),
                    frame.operand(rhs),
                ) {
                    give!(dst, holds.into())
                }
            }
            Instruction::Test { predicate, dst, src, expected } => {
                give!(dst, (frame.get(src).satisfies(predicate) == expected).into())
            }
            Instruction::Call { dst, callee, arguments, slot } => {
                call!(dst, callee, Value::UNDEFINED, arguments, slot)
            }
            Instruction::CallMethod { dst, callee, this, arguments, slot } => {
                call!(dst, callee, frame.get(this), arguments, slot)
            }
            Instruction::Jump { target } => jump_if!(true, target),
            Instruction::JumpIfTest { predicate, src, expected, target } => {
                jump_if!(frame.get(src).satisfies(predicate) == expected, target)
            }
            Instruction::JumpIfCompare { op, lhs, rhs, slot, target } => {
                if let Some(holds) = try_compare(
                    &feedback.types[slot.index()],
                    op,
                    frame.get(lhs),
                    frame.operand(rhs),
                ) {
                    jump_if!(holds, target)
                }
            }
            Instruction::JumpUnlessCompare { op, lhs, rhs, slot, target } => {
                if let Some(holds) = try_compare(
                    &feedback.types[slot.index()],
                    op,
                    frame.get(lhs),
                    frame.operand(rhs),
                ) {
                    jump_if!(!holds, target)
                }
            }
            Instruction::JumpLoop { header } => {
                if vm.count_step() {
                    vm.poll()?;
                }
                if !frame.function.spend_budget() {
                    jump_if!(true, header)
                }
                match frame.on_hot_loop(vm, header) {
                    LoopOutcome::Finished(result) => return result,
                    LoopOutcome::Resume(resume) => jump_if!(true, frame.prepare(vm, resume)?),
                }
            }
            Instruction::Return { src } => return Ok(frame.get(src)),
            _ => {}
        }
        let offset = cursor.offset();
        cursor.jump(frame.execute(vm, offset).or_else(|_| frame.unwind(vm, offset))?);
    }
}
