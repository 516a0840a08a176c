//! What each instruction does to registers and to the flow of control.

use crate::Instruction::{self, *};
use crate::{Offset, Operand, Register};

impl Instruction {
    pub fn for_each_read(&self, mut read: impl FnMut(Register)) {
        match *self {
            LoadInt { .. }
            | LoadConstant { .. }
            | LoadUndefined { .. }
            | LoadNull { .. }
            | LoadBoolean { .. }
            | LoadHole { .. }
            | LoadGlobal { .. }
            | Jump { .. }
            | JumpLoop { .. } => {}
            CoerceThis => read(Register::THIS),
            Move { src, .. }
            | ThrowIfHole { src, .. }
            | CreateContext { parent: src, .. }
            | CloneContext { src, .. }
            | LoadContext { context: src, .. }
            | LoadInternal { context: src, .. }
            | StoreGlobal { src, .. }
            | GetProperty { object: src, .. }
            | Unary { src, .. }
            | Test { src, .. }
            | TypeOf { src, .. }
            | CreateClosure { context: src, .. }
            | JumpIfTest { src, .. }
            | Return { src }
            | Throw { src } => read(src),
            StoreContext { context, src, .. } | StoreInternal { context, src, .. } => {
                [context, src].into_iter().for_each(read)
            }
            SetProperty { object, src, .. } => [object, src].into_iter().for_each(read),
            GetElement { object, key, .. } => [object, key].into_iter().for_each(read),
            SetElement { object, key, src, .. } | Field { object, key, src, .. } => {
                [object, key, src].into_iter().for_each(read)
            }
            InstanceOf { object, constructor, .. } => {
                [object, constructor].into_iter().for_each(read)
            }
            Binary { lhs, rhs, .. }
            | Compare { lhs, rhs, .. }
            | JumpIfCompare { lhs, rhs, .. }
            | JumpUnlessCompare { lhs, rhs, .. } => {
                read(lhs);
                if let Operand::Register(rhs) = rhs {
                    read(rhs);
                }
            }
            CreateObject { values, .. }
            | CreateArray { values, .. }
            | CallRuntime { arguments: values, .. } => values.iter().for_each(read),
            Call { callee, arguments, .. } | Construct { callee, arguments, .. } => {
                read(callee);
                arguments.iter().for_each(read);
            }
            CallMethod { callee, this, arguments, .. }
            | Invoke { callee, receiver: this, arguments, .. } => {
                [callee, this].into_iter().chain(arguments.iter()).for_each(read)
            }
        }
    }

    pub fn written(&self) -> Option<Register> {
        match *self {
            CoerceThis => Some(Register::THIS),
            Move { dst, .. }
            | LoadInt { dst, .. }
            | LoadConstant { dst, .. }
            | LoadUndefined { dst }
            | LoadNull { dst }
            | LoadBoolean { dst, .. }
            | LoadHole { dst }
            | CreateContext { dst, .. }
            | CloneContext { dst, .. }
            | LoadContext { dst, .. }
            | LoadInternal { dst, .. }
            | Field { dst, .. }
            | Invoke { dst, .. }
            | LoadGlobal { dst, .. }
            | GetProperty { dst, .. }
            | GetElement { dst, .. }
            | Binary { dst, .. }
            | Unary { dst, .. }
            | Compare { dst, .. }
            | Test { dst, .. }
            | TypeOf { dst, .. }
            | InstanceOf { dst, .. }
            | CreateClosure { dst, .. }
            | CreateObject { dst, .. }
            | CreateArray { dst, .. }
            | Call { dst, .. }
            | CallMethod { dst, .. }
            | Construct { dst, .. }
            | CallRuntime { dst, .. } => Some(dst),
            ThrowIfHole { .. }
            | StoreContext { .. }
            | StoreInternal { .. }
            | StoreGlobal { .. }
            | SetProperty { .. }
            | SetElement { .. }
            | Jump { .. }
            | JumpIfTest { .. }
            | JumpIfCompare { .. }
            | JumpUnlessCompare { .. }
            | JumpLoop { .. }
            | Return { .. }
            | Throw { .. } => None,
        }
    }

    /// Where the instruction may jump. For `JumpLoop` that is the header.
    pub fn jump_target(&self) -> Option<Offset> {
        let mut copy = *self;
        copy.jump_target_mut().copied()
    }

    pub(crate) fn jump_target_mut(&mut self) -> Option<&mut Offset> {
        match self {
            Jump { target }
            | JumpIfTest { target, .. }
            | JumpIfCompare { target, .. }
            | JumpUnlessCompare { target, .. }
            | JumpLoop { header: target } => Some(target),
            _ => None,
        }
    }

    /// Whether the next instruction may run after this one.
    pub fn falls_through(&self) -> bool {
        !matches!(self, Jump { .. } | JumpLoop { .. } | Return { .. } | Throw { .. })
    }

    /// Whether the instruction may throw or run program code.
    pub fn can_throw(&self) -> bool {
        match self {
            Move { .. }
            | LoadInt { .. }
            | LoadConstant { .. }
            | LoadUndefined { .. }
            | LoadNull { .. }
            | LoadBoolean { .. }
            | LoadHole { .. }
            | CoerceThis
            | CreateContext { .. }
            | CloneContext { .. }
            | LoadContext { .. }
            | LoadInternal { .. }
            | StoreContext { .. }
            | StoreInternal { .. }
            | Test { .. }
            | TypeOf { .. }
            | CreateClosure { .. }
            | CreateObject { .. }
            | CreateArray { .. }
            | Jump { .. }
            | JumpIfTest { .. }
            | JumpLoop { .. }
            | Return { .. } => false,
            ThrowIfHole { .. }
            | LoadGlobal { .. }
            | StoreGlobal { .. }
            | GetProperty { .. }
            | SetProperty { .. }
            | GetElement { .. }
            | SetElement { .. }
            | Binary { .. }
            | Unary { .. }
            | Compare { .. }
            | InstanceOf { .. }
            | Call { .. }
            | CallMethod { .. }
            | Construct { .. }
            | Invoke { .. }
            | Field { .. }
            | CallRuntime { .. }
            | JumpIfCompare { .. }
            | JumpUnlessCompare { .. }
            | Throw { .. } => true,
        }
    }
}
