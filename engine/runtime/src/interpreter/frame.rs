//! The value stack, and the frames of registers on it that the interpreter and the baseline tier
//! share.

#![allow(unsafe_code)]

use std::mem::MaybeUninit;

use birdstrike_bytecode::{Instruction, Offset, Operand, Register, RegisterList};

use crate::heap::{Gc, Trace, Tracer};
use crate::{FunctionInfo, JsResult, Value, Vm};

/// Where the running functions are.
#[derive(Trace)]
pub struct CallStack {
    pub(crate) values: ValueStack,
    /// The innermost function that runs on the value stack.
    pub function: Option<Gc<FunctionInfo>>,
    /// The instruction of that function which last left the fast paths.
    pub offset: Offset,
    /// Where the native stack ends for scripts.
    pub(crate) limit: usize,
    /// Where the collector's scan of the native stack ends.
    pub(crate) base: usize,
}

impl CallStack {
    pub(crate) fn new(bytes: usize) -> CallStack {
        CallStack {
            values: ValueStack::new(bytes),
            function: None,
            offset: Offset(0),
            limit: 0,
            base: 0,
        }
    }
}

pub(crate) struct ValueStack {
    /// Every word below this is a value.
    top: *mut Value,
    end: *mut Value,
    start: *mut Value,
    _memory: Vec<MaybeUninit<Value>>,
    /// The full stack that this one extends. See [`Vm::with_frames`].
    below: Option<Box<ValueStack>>,
}

/// A frame is filled so many registers at a time, and so needs room for a multiple of that.
const CHUNK: usize = 4;

impl ValueStack {
    pub(crate) fn new(bytes: usize) -> ValueStack {
        // Room for the largest frame at least. Pages that no frame reaches are never touched.
        ValueStack::with_room((bytes / size_of::<Value>()).max(2 * usize::from(u16::MAX)))
    }

    fn with_room(registers: usize) -> ValueStack {
        let mut memory = Vec::with_capacity(registers);
        let range = memory.spare_capacity_mut().as_mut_ptr_range();
        ValueStack {
            top: range.start.cast(),
            end: range.end.cast(),
            start: range.start.cast(),
            _memory: memory,
            below: None,
        }
    }

    #[inline(always)]
    fn has_room(&self, registers: usize) -> bool {
        self.end.addr() - self.top.addr() >= registers * size_of::<Value>()
    }
}

// SAFETY: every word below the top of each stack is traced.
unsafe impl Trace for ValueStack {
    fn trace(&self, tracer: &mut Tracer) {
        for stack in std::iter::successors(Some(self), |stack| stack.below.as_deref()) {
            // SAFETY: frames are filled as they are pushed.
            unsafe {
                std::slice::from_raw_parts(stack.start, stack.top.offset_from_unsigned(stack.start))
            }
            .trace(tracer);
        }
    }
}

impl Vm {
    /// Pushes a frame for each function, and has `work` run and pop them all.
    ///
    /// This is for calls that optimized code has begun without such frames. They may be inside a
    /// `try` by now, so it is too late to refuse them. If the value stack is full, it gets an
    /// extension that just holds them.
    pub fn with_frames<T>(
        &mut self,
        functions: &[Gc<FunctionInfo>],
        work: impl FnOnce(&mut Vm, Vec<Frame>) -> T,
    ) -> T {
        let push_and_work = |vm: &mut Vm| {
            let push = |&function| Frame::push(vm, function).expect("the stack has room");
            let frames = functions.iter().map(push).collect();
            work(vm, frames)
        };
        let room = |function: &Gc<FunctionInfo>| {
            usize::from(function.code.register_count).next_multiple_of(CHUNK)
        };
        let registers = functions.iter().map(room).sum();
        if self.stack.values.has_room(registers) {
            return push_and_work(self);
        }
        let full = std::mem::replace(&mut self.stack.values, ValueStack::with_room(registers));
        self.stack.values.below = Some(Box::new(full));
        // The native stack pays for it, so that extensions cannot nest without bound.
        let limit = self.stack.limit;
        self.set_stack_limit(limit + registers * size_of::<Value>());
        let result = push_and_work(self);
        self.set_stack_limit(limit);
        self.stack.values = *self.stack.values.below.take().expect("the extension is on top");
        result
    }
}

/// The registers of one running function. It is valid from its push until its pop.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Frame {
    pub registers: *mut Value,
    pub function: Gc<FunctionInfo>,
}

impl Frame {
    /// Pushes a frame whose registers are all `undefined`.
    #[inline(always)]
    fn push(vm: &mut Vm, function: Gc<FunctionInfo>) -> JsResult<Frame> {
        let (registers, count) = (vm.stack.values.top, usize::from(function.code.register_count));
        // Rounding up lets the fill below run in whole vectors, with no remainder loop.
        let chunks = count.div_ceil(CHUNK);
        if !vm.stack.values.has_room(chunks * CHUNK) {
            return Err(vm.stack_overflow());
        }
        // SAFETY: the stack has room, as just checked.
        unsafe {
            for chunk in 0..chunks {
                registers.cast::<[Value; CHUNK]>().add(chunk).write([Value::UNDEFINED; CHUNK]);
                // Keeps the optimizer from unrolling a loop that mostly runs a few times.
                std::hint::black_box(());
            }
            vm.stack.values.top = registers.add(count);
        }
        Ok(Frame { registers, function })
    }

    /// Pushes the frame of a call, and fills the registers that the entry is to fill.
    #[inline(always)]
    pub fn push_call(
        vm: &mut Vm,
        callee: Value,
        this: Value,
        new_target: Value,
        arguments: &[Value],
    ) -> JsResult<Frame> {
        let (function, context) = callee
            .as_object()
            .and_then(|callee| callee.closure_parts())
            .expect("the callee is a closure");
        let frame = Frame::push(vm, function)?;
        frame.set(Register::CALLEE, callee);
        frame.set(Register::THIS, this);
        frame.set(Register::NEW_TARGET, new_target);
        frame.set(Register::CONTEXT, context);
        let parameters =
            RegisterList { first: Register::FIRST_PARAMETER, count: function.code.parameter_count };
        for (register, &argument) in parameters.iter().zip(arguments) {
            frame.set(register, argument);
        }
        if let Some(register) = function.code.arguments {
            frame.set(register, vm.new_arguments(callee, function.code.strict, arguments).into());
        }
        if let Some(register) = function.code.rest {
            frame.set(register, vm.new_rest_array(&function.code, arguments).into());
        }
        Ok(frame)
    }

    /// Pops this frame and all that are above it.
    #[inline(always)]
    pub fn pop(self, vm: &mut Vm) {
        vm.stack.values.top = self.registers;
    }

    #[inline(always)]
    pub fn get(self, register: Register) -> Value {
        debug_assert!(register.0 < self.function.code.register_count);
        // SAFETY: the bytecode verifier has found every register of the function in its frame.
        unsafe { self.registers.add(register.index()).read() }
    }

    #[inline(always)]
    pub fn set(self, register: Register, value: Value) {
        debug_assert!(register.0 < self.function.code.register_count);
        // SAFETY: the bytecode verifier has found every register of the function in its frame.
        unsafe { self.registers.add(register.index()).write(value) }
    }

    #[inline(always)]
    pub(super) fn operand(self, operand: Operand) -> Value {
        match operand {
            Operand::Register(register) => self.get(register),
            Operand::Int(int) => Value::int(int.into()),
        }
    }

    #[inline(always)]
    pub(super) fn list(&self, list: RegisterList) -> &[Value] {
        // SAFETY: as in `get`. Nothing writes a list's registers while their instruction runs.
        unsafe {
            std::slice::from_raw_parts(self.registers.add(list.first.index()), list.count.into())
        }
    }
}

/// A place in a function's instructions.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    instructions: &'a [Instruction],
    current: *const Instruction,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(instructions: &'a [Instruction], offset: Offset) -> Self {
        assert!(offset.index() < instructions.len());
        Cursor { instructions, current: instructions.as_ptr().wrapping_add(offset.index()) }
    }

    #[inline(always)]
    pub(super) fn instruction(self) -> &'a Instruction {
        debug_assert!(self.offset().index() < self.instructions.len());
        // SAFETY: the bytecode verifier has found that control stays in the instructions.
        unsafe { &*self.current }
    }

    #[inline(always)]
    pub(super) fn offset(self) -> Offset {
        Offset(
            ((self.current.addr() - self.instructions.as_ptr().addr()) / size_of::<Instruction>())
                as u32,
        )
    }

    #[inline(always)]
    pub(super) fn advance(&mut self) {
        self.current = self.current.wrapping_add(1);
    }

    #[inline(always)]
    pub(super) fn jump(&mut self, target: Offset) {
        self.current = self.instructions.as_ptr().wrapping_add(target.index());
    }
}

/// The interpreter's [`Entry`](crate::Entry).
pub(crate) unsafe extern "C" fn entry(
    vm: &mut Vm,
    callee: Value,
    this: Value,
    new_target: Value,
    count: usize,
    arguments: *const Value,
) -> JsResult<Value> {
    // SAFETY: the contract of `Entry`.
    super::call(vm, callee, this, new_target, unsafe {
        std::slice::from_raw_parts(arguments, count)
    })
}

pub(crate) unsafe extern "C" fn marked_entry(
    vm: &mut Vm,
    callee: Value,
    this: Value,
    new_target: Value,
    count: usize,
    arguments: *const Value,
) -> JsResult<Value> {
    callee
        .as_object()
        .and_then(|callee| callee.function_info())
        .inspect(|function| function.budget.set(0));
    // SAFETY: the contract of `Entry`.
    unsafe { entry(vm, callee, this, new_target, count, arguments) }
}
