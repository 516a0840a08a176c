//! The instruction set.
//!
//! An instruction reads all its operands before it writes `dst`, and writes nothing if it throws.
//! So a deopt can run it again from its start, or complete it with the result of a call.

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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
}

/// An operation that is too rare for an instruction of its own. Every tier calls the runtime for
/// it, so a new one needs no change to the compilers. Each variant lists its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum RuntimeFunction {
    /// `(object, key)`: the `delete` operator, in the function's strictness.
    DeleteProperty,
    /// `(name)`: `delete name` in sloppy code, where the name is no local binding.
    DeleteGlobal,
    /// `(key, object)`: the `in` operator.
    HasProperty,
    /// `(value)`: for the parts of a template literal.
    ToString,
    /// `(value)`: gives a string, or a number that stands for itself as a key.
    ToPropertyKey,
    /// `(object, key, value)`: a data property of an object literal.
    DefineDataProperty,
    /// `(object, key, function)`.
    DefineGetter,
    /// `(object, key, function)`.
    DefineSetter,
    /// `(function, key, prefix)`: names a function after a computed key. The prefix is "", "get "
    /// or "set ".
    SetFunctionName,
    /// `(object, value)`: `__proto__: value` in an object literal.
    SetLiteralPrototype,
    /// `(array, values...)`: continues an array literal that is too long for one instruction.
    AppendElements,
    /// `(arguments, context, slots...)`: aliases element i of the arguments object with context
    /// slot `slots[i]`, or with nothing if that is -1.
    MapArguments,
    /// `(arguments)`: makes `callee` throw, as it does where a parameter has a default.
    RestrictCallee,
    /// `(value)`: gives the state of a `for-in` loop.
    ForInStart,
    /// `(state)`: gives the next key, or `undefined` at the end.
    ForInNext,
    /// `(value)`: gives an object whose `length` and elements are what `for-of` yields, or throws
    /// if the value is not iterable.
    ForOfStart,
    /// `(name, function)`: a function declaration at the top level of a script.
    DeclareGlobalFunction,
    /// `(name, value)`: initializes a `let` or `const` at the top level of a script.
    InitializeGlobalLexical,
    /// `(name)`: throws the TypeError of an assignment to a constant.
    ThrowConstAssignment,
    /// `(message)`.
    ThrowReferenceError,
    /// `(arguments...)`: a `%Name(...)` call.
    Native(Native),
}

/// The functions of `--allow-natives-syntax`, spelled as in a script.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Native {
    PrepareFunctionForOptimization,
    OptimizeFunctionOnNextCall,
    CompileBaseline,
    OptimizeOsr,
    NeverOptimizeFunction,
    DeoptimizeNow,
    DeoptimizeFunction,
    GetOptimizationStatus,
    HaveSameMap,
    DebugPrint,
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
    /// context accesses, `ThrowIfHole`, `CreateArray` and `AppendElements` may see it.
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

    /// Reads a global. If there is none, gives `undefined` when `in_typeof`, and otherwise throws.
    LoadGlobal { in_typeof: bool, dst: Register, slot: GlobalSlot },
    StoreGlobal { src: Register, slot: GlobalSlot },
    /// `object.name`, where the name is not an array index.
    GetProperty { dst: Register, object: Register, slot: PropertySlot },
    SetProperty { object: Register, src: Register, slot: PropertySlot },
    GetElement { dst: Register, object: Register, key: Register, slot: ElementSlot },
    SetElement { object: Register, key: Register, src: Register, slot: ElementSlot },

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
