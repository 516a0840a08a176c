//! The JavaScript operators.

use birdstrike_bytecode::{BinaryOp, CompareOp, FieldOp, Invocation, RuntimeFunction, UnaryOp};

use super::{P, T};
use crate::ir::helper::CONTEXT_SLOTS;
use crate::ir::{HeapRef, Rep, Row};

#[inline(always)]
fn js(inputs: &[Rep]) -> Row {
    Row::new(inputs, T)
}

operators! {
    /// An operation of the language in full, on any values.
    enum JsOp as "Js", sampled;

    Binary(_: BinaryOp) => js(&[T, T]).calling();
    Unary(_: UnaryOp) => js(&[T]).calling();
    Compare(_: CompareOp) => js(&[T, T]).calling();
    InstanceOf => js(&[T, T]).calling();
    LoadGlobal => js(&[]).calling();
    StoreGlobal => js(&[T]).calling();
    GetProperty(_: HeapRef) => js(&[T]).calling();
    SetProperty(_: HeapRef) => js(&[T, T]).calling();
    GetElement => js(&[T, T]).calling();
    SetElement => js(&[T, T, T]).calling();
    /// Callee, receiver, arguments.
    Call => js(&[T, T]).variadic(T).calling();
    Construct => js(&[T]).variadic(T).calling();
    /// Callee, receiver or `new.target`, arguments.
    Invoke(_: Invocation) => js(&[T, T]).variadic(T).calling();
    Field(_: FieldOp) => js(&[T, T, T]).calling();
    CallRuntime(_: RuntimeFunction) => js(&[]).variadic(T).calling();
    Throw => js(&[T]).calling();
    ThrowUninitialized => js(&[]).calling();
    Catch => js(&[]).terminating();
    TypeOf => js(&[T]).allocating();
    CoerceThis => js(&[T]).allocating();
    CreateClosure => js(&[]).with_context().allocating();
    CreateContext => js(&[]).with_context().allocating();
    CloneContext => js(&[]).with_context().reading(CONTEXT_SLOTS).allocating();
    CreateObject => js(&[]).variadic(T).allocating();
    CreateArray => js(&[]).variadic(T).allocating();
    CreateArguments => js(&[T, P, P]).allocating();
    CreateInlinedArguments => js(&[T]).variadic(T).allocating();
    CreateRest => js(&[T, P, P]).allocating();
    CreateInlinedRest => js(&[T]).variadic(T).allocating();
}
