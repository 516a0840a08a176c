//! The instruction set.
//!
//! An instruction reads all its operands before it writes `dst`, and writes nothing if it throws.
//! So a deopt can run it again from its start, or complete it with the result of a call.

use crate::RuntimeFunction;

/// A slot in a function's frame. Registers that the entry does not fill start as `undefined`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Register(pub u16);

impl Register {
    /// The running closure. Never written.
    pub const CALLEE: Register = Register(0);
    /// The receiver, as the caller passed it until [`Instruction::CoerceThis`] runs.
    pub const THIS: Register = Register(1);
    pub const NEW_TARGET: Register = Register(2);
    /// The context that the closure captured. Never written.
    pub const CONTEXT: Register = Register(3);
    pub const FIRST_PARAMETER: Register = Register(4);

    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// Consecutive registers. They are temporaries: nothing reads them after the instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RegisterList {
    pub first: Register,
    pub count: u16,
}

impl RegisterList {
    #[inline]
    pub fn iter(self) -> impl ExactSizeIterator<Item = Register> {
        (self.first.0..self.first.0 + self.count).map(Register)
    }
}

/// The right-hand side of an operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Register(Register),
    Int(i16),
}

macro_rules! indices {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}

indices! {
    /// The index of an instruction in its function.
    Offset;
    /// An entry of [`FunctionCode::constants`](crate::FunctionCode::constants).
    ConstantIndex;
    /// An entry of [`FunctionCode::functions`](crate::FunctionCode::functions).
    FunctionIndex;
    /// Records the types of an operator's operands and result.
    TypeSlot;
    /// The inline cache of one named property access. It also holds the name.
    PropertySlot;
    /// The inline cache of one global variable access. It also holds the name.
    GlobalSlot;
    /// Records the receivers and keys of one `object[key]`.
    ElementSlot;
    /// Records the targets of one call, or the right-hand side of one `instanceof`.
    CallSlot;
    /// The allocation site of one object literal. It also holds the keys.
    ObjectSlot;
    /// The allocation site of one array literal.
    ArraySlot;
    /// The inline cache of one access to a class's field, or through `super`.
    FieldSlot;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum BinaryOp {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Exponentiate,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    ShiftRight,
    ShiftRightUnsigned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    /// Unary `+`.
    ToNumber,
    /// The old value of a postfix `++` or `--`.
    ToNumeric,
    Negate,
    BitNot,
    Increment,
    Decrement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
pub enum CompareOp {
    Equal,
    NotEqual,
    StrictEqual,
    StrictNotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl BinaryOp {
    pub const ALL: [BinaryOp; 12] = {
        use BinaryOp::*;
        [
            Add,
            Subtract,
            Multiply,
            Divide,
            Remainder,
            Exponentiate,
            BitAnd,
            BitOr,
            BitXor,
            ShiftLeft,
            ShiftRight,
            ShiftRightUnsigned,
        ]
    };
}

impl UnaryOp {
    pub const ALL: [UnaryOp; 6] = {
        use UnaryOp::*;
        [ToNumber, ToNumeric, Negate, BitNot, Increment, Decrement]
    };
}

impl CompareOp {
    pub const ALL: [CompareOp; 8] = {
        use CompareOp::*;
        [Equal, NotEqual, StrictEqual, StrictNotEqual, Less, LessOrEqual, Greater, GreaterOrEqual]
    };
}

/// A question about one value that runs no program code and cannot throw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Predicate {
    Truthy,
    /// `=== undefined`, and `typeof` is "undefined".
    Undefined,
    /// `=== null`.
    Null,
    /// `== null`.
    Nullish,
    /// `typeof` is "boolean".
    Boolean,
    /// `typeof` is "number".
    Number,
    /// `typeof` is "string".
    String,
    /// `typeof` is "function".
    Function,
    /// `typeof` is "object": `null`, or an object that cannot be called.
    TypeofObject,
    /// Any object, be it a function or not.
    Object,
}

/// What an [`Instruction::Field`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FieldOp {
    /// `object.#key`.
    GetPrivate,
    /// `object.#key = src`.
    SetPrivate,
    /// Gives the object a private field or a plain property, whose value is `src`.
    Define,
    /// `super[key]`, where the object is the method's home and `src` is its `this`.
    GetSuper,
    /// What `super()` calls. All three operands are the derived constructor.
    GetSuperclass,
}

/// What an [`Instruction::Invoke`] does. With `Spread`, its last argument is an iterable that
/// stands for its values. With `List`, its one argument is an array of the real ones, which no
/// program can see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Invocation {
    CallSpread,
    CallList,
    Construct,
    ConstructSpread,
    ConstructList,
}

impl Invocation {
    pub fn constructs(self) -> bool {
        !matches!(self, Invocation::CallSpread | Invocation::CallList)
    }

    pub fn iterates(self) -> bool {
        matches!(self, Invocation::CallSpread | Invocation::ConstructSpread)
    }
}

/// One instruction. Only [`Instruction::JumpLoop`] jumps backwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
#[rustfmt::skip]
pub enum Instruction {
    Move { dst: Register, src: Register },
    LoadInt { dst: Register, value: i32 },
    LoadConstant { dst: Register, constant: ConstantIndex },
    LoadUndefined { dst: Register },
    LoadNull { dst: Register },
    LoadBoolean { value: bool, dst: Register },
    /// The marker of an uninitialized binding, or of an elision in an array literal. Only moves,
    /// context accesses, tests for an object, `ThrowIfHole`, `CreateArray` and `AppendElements`
    /// may see it.
    LoadHole { dst: Register },
    /// Throws the ReferenceError of reading `name` before its declaration ran.
    ThrowIfHole { src: Register, name: ConstantIndex },
    /// Replaces [`Register::THIS`] by the global object or a wrapper, as sloppy functions do.
    CoerceThis,

    /// Makes a context of `size` slots, which start as `undefined`.
    CreateContext { dst: Register, parent: Register, size: u32 },
    /// Copies a context of `size` slots, for the next iteration of a `for (let ...)`.
    CloneContext { dst: Register, src: Register, size: u32 },
    /// Reads slot `index` of the context that is `depth` parents above `context`.
    LoadContext { dst: Register, context: Register, depth: u16, index: u32 },
    StoreContext { context: Register, src: Register, depth: u16, index: u32 },
    /// Like `LoadContext`, for a slot that may hold one of the engine's own cells: a register of a
    /// suspended function, or the cell of a module's binding.
    LoadInternal { dst: Register, context: Register, depth: u16, index: u32 },
    StoreInternal { context: Register, src: Register, index: u32 },

    /// Reads a global. If there is none, gives `undefined` when `in_typeof`, and otherwise throws.
    LoadGlobal { in_typeof: bool, dst: Register, slot: GlobalSlot },
    StoreGlobal { src: Register, slot: GlobalSlot },
    /// `object.name`, where the name is not an array index.
    GetProperty { dst: Register, object: Register, slot: PropertySlot },
    SetProperty { object: Register, src: Register, slot: PropertySlot },
    GetElement { dst: Register, object: Register, key: Register, slot: ElementSlot },
    SetElement { object: Register, key: Register, src: Register, slot: ElementSlot },
    Field { op: FieldOp, dst: Register, object: Register, key: Register, src: Register, slot: FieldSlot },

    Binary { op: BinaryOp, dst: Register, lhs: Register, rhs: Operand, slot: TypeSlot },
    Unary { op: UnaryOp, dst: Register, src: Register, slot: TypeSlot },
    Compare { op: CompareOp, dst: Register, lhs: Register, rhs: Operand, slot: TypeSlot },
    /// Gives whether the predicate's answer is `expected`. `!x` expects `Truthy` to be false.
    Test { predicate: Predicate, dst: Register, src: Register, expected: bool },
    TypeOf { dst: Register, src: Register },
    InstanceOf { dst: Register, object: Register, constructor: Register, slot: CallSlot },

    CreateClosure { dst: Register, context: Register, function: FunctionIndex },
    /// Makes an object whose keys are the slot's, which are distinct and not array indices.
    CreateObject { dst: Register, values: RegisterList, slot: ObjectSlot },
    CreateArray { dst: Register, values: RegisterList, slot: ArraySlot },

    /// Calls with `undefined` as the receiver.
    Call { dst: Register, callee: Register, arguments: RegisterList, slot: CallSlot },
    CallMethod { dst: Register, callee: Register, this: Register, arguments: RegisterList, slot: CallSlot },
    Construct { dst: Register, callee: Register, arguments: RegisterList, slot: CallSlot },
    /// The other forms of call. The receiver is `this`, or for a construction `new.target`.
    Invoke { form: Invocation, dst: Register, callee: Register, receiver: Register, arguments: RegisterList, slot: CallSlot },
    CallRuntime { function: RuntimeFunction, dst: Register, arguments: RegisterList },

    Jump { target: Offset },
    /// Jumps if the predicate's answer is `expected`.
    JumpIfTest { predicate: Predicate, src: Register, expected: bool, target: Offset },
    JumpIfCompare { op: CompareOp, lhs: Register, rhs: Operand, slot: TypeSlot, target: Offset },
    JumpUnlessCompare { op: CompareOp, lhs: Register, rhs: Operand, slot: TypeSlot, target: Offset },
    /// The one back edge of a loop, and its last instruction. Counts a step.
    JumpLoop { header: Offset },
    Return { src: Register },
    Throw { src: Register },
}

const _: () = assert!(size_of::<Instruction>() == 16);

impl Instruction {
    /// Tells instructions apart by what they do, whatever their operands.
    pub fn operator(self) -> impl std::hash::Hash {
        let variant = match self {
            Instruction::Binary { op, .. } => op as u8,
            Instruction::Unary { op, .. } => op as u8,
            _ => 0,
        };
        (std::mem::discriminant(&self), variant)
    }
}
