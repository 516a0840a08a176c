//! The operator table. Value numbering, dead-code removal and scheduling decide from it alone.

use birdstrike_base::feedback::KindSet;
use birdstrike_base::layout::{ElementKind, ShapeId};
use birdstrike_base::number::MathFunction;
use birdstrike_bytecode::{BinaryOp, CompareOp, FieldOp, Invocation, RuntimeFunction, UnaryOp};

use super::helper::{ARRAY_STRUCTURE, CONTEXT_SLOTS};
use super::*;

macro_rules! operators {
    ($($(#[$doc:meta])* $name:ident $(($($parameter:tt: $type:ty),*))? => $row:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Op {
            $($(#[$doc])* $name $(($($type),*))?,)*
        }

        impl Op {
            #[inline]
            pub fn row(self) -> Row {
                match self {
                    $(Op::$name $(($($parameter),*))? => $row,)*
                }
            }

            pub fn name(self) -> &'static str {
                match self {
                    $(Op::$name { .. } => stringify!($name),)*
                }
            }
        }
    };
}

const NO: Rep = Rep::None;
const B: Rep = Rep::Bit;
const W: Rep = Rep::Word32;
const P: Rep = Rep::Word64;
const F: Rep = Rep::Float64;
const T: Rep = Rep::Tagged;

#[inline(always)]
fn common(inputs: &[Rep], output: Rep) -> Row {
    Row::new(Vocabulary::Common, inputs, output)
}

#[inline(always)]
fn js(inputs: &[Rep]) -> Row {
    Row::new(Vocabulary::Js, inputs, T)
}

#[inline(always)]
fn simplified(inputs: &[Rep], output: Rep) -> Row {
    Row::new(Vocabulary::Simplified, inputs, output)
}

#[inline(always)]
fn machine(inputs: &[Rep], output: Rep) -> Row {
    Row::new(Vocabulary::Machine, inputs, output)
}

operators! {
    Start => common(&[], NO).with_arity(Arity::None, Arity::None);
    /// Its inputs are all that leave the function, and a `Terminate` for each loop.
    End => common(&[], NO).with_arity(Arity::None, Arity::Many);
    /// On the effect chain, so that a block's effects are those between its head and its end.
    Branch => common(&[B], NO).with_arity(Arity::One, Arity::One);
    IfTrue => common(&[], NO).with_arity(Arity::None, Arity::One);
    IfFalse => common(&[], NO).with_arity(Arity::None, Arity::One);
    Merge => common(&[], NO).with_arity(Arity::None, Arity::Many);
    /// The entry, then the one back edge.
    Loop => common(&[], NO).with_arity(Arity::None, Arity::Many);
    Phi(rep: Rep) => common(&[], rep).variadic(rep).with_arity(Arity::None, Arity::One);
    EffectPhi => common(&[], NO).with_arity(Arity::Many, Arity::One);
    Return => common(&[T], NO).with_arity(Arity::One, Arity::One);
    Deoptimize(_: Reason) => common(&[], NO).checking().with_arity(Arity::One, Arity::One);
    /// Follows an operation that always throws.
    Unreachable => common(&[], NO).with_arity(Arity::One, Arity::One);
    /// Keeps a loop in the graph although it may have no exit.
    Terminate => common(&[], NO).with_arity(Arity::One, Arity::One);
    /// Deoptimizes if its input is the given bit.
    DeoptimizeIf(_: bool, _: Reason) => common(&[B], NO).checking();
    /// A node that has given way. Its users get its one input of each group instead.
    Replaced => common(&[], NO).variadic(T);
    Parameter(parameter: Parameter) => common(&[], if matches!(parameter, Parameter::ArgumentCount | Parameter::ArgumentAddress) { P } else { T });
    Constant(_: Constant) => common(&[], T);
    /// The live registers of an interpreter frame.
    FrameState(_: FrameInfoId) => common(&[], NO).variadic(T).with_outer_state();
    /// A frame state, with the states of the virtual objects that it reaches.
    WithObjects => common(&[], NO).variadic(NO).with_outer_state();
    /// The fields of a virtual object at one deopt.
    ObjectState(_: ObjectInfoId) => common(&[], NO).variadic(T).with_outer_state();
    /// Stands in frame states for an allocation that was removed.
    VirtualObject(_: u32) => common(&[], T);

    JsBinary(_: BinaryOp) => js(&[T, T]).calling();
    JsUnary(_: UnaryOp) => js(&[T]).calling();
    JsCompare(_: CompareOp) => js(&[T, T]).calling();
    JsInstanceOf => js(&[T, T]).calling();
    JsLoadGlobal => js(&[]).calling();
    JsStoreGlobal => js(&[T]).calling();
    JsGetProperty(_: HeapRef) => js(&[T]).calling();
    JsSetProperty(_: HeapRef) => js(&[T, T]).calling();
    JsGetElement => js(&[T, T]).calling();
    JsSetElement => js(&[T, T, T]).calling();
    /// Callee, receiver, arguments.
    JsCall => js(&[T, T]).variadic(T).calling();
    JsConstruct => js(&[T]).variadic(T).calling();
    /// Callee, receiver or `new.target`, arguments.
    JsInvoke(_: Invocation) => js(&[T, T]).variadic(T).calling();
    JsField(_: FieldOp) => js(&[T, T, T]).calling();
    JsCallRuntime(_: RuntimeFunction) => js(&[]).variadic(T).calling();
    JsThrow => js(&[T]).calling();
    JsThrowUninitialized => js(&[]).calling();
    JsCatch => js(&[]).terminating();
    JsTypeOf => js(&[T]).allocating();
    JsCoerceThis => js(&[T]).allocating();
    JsCreateClosure => js(&[]).with_context().allocating();
    JsCreateContext => js(&[]).with_context().allocating();
    JsCloneContext => js(&[]).with_context().reading(CONTEXT_SLOTS).allocating();
    JsCreateObject => js(&[]).variadic(T).allocating();
    JsCreateArray => js(&[]).variadic(T).allocating();
    JsCreateArguments => js(&[T, P, P]).allocating();
    JsCreateInlinedArguments => js(&[T]).variadic(T).allocating();
    JsCreateRest => js(&[T, P, P]).allocating();
    JsCreateInlinedRest => js(&[T]).variadic(T).allocating();

    /// Yields its input, refined by the test that it passed.
    Check(_: TypeTest) => simplified(&[T], T).checking();
    /// Yields an index that is below a length.
    CheckBounds => simplified(&[W, W], W).checking();
    /// Yields its input, which is known to pass the test here.
    Refine(_: TypeTest) => simplified(&[T], T).pinned();
    /// Yields its input, with the narrower type of a node that the input has replaced here.
    KeepType => simplified(&[T], T).pinned();
    /// Yields its first input, which is known to stand so to the second here.
    Bound(_: Relation) => simplified(&[W, W], W).pinned();
    Is(_: TypeTest) => simplified(&[T], B);
    /// Whether a call whose exceptions are caught has thrown.
    HasThrown => simplified(&[T], B);
    Shape(_: ShapeId) => simplified(&[], W);
    IsShape(_: ShapeSet) => simplified(&[W], B);
    IsElementKind(_: KindSet) => simplified(&[W], B);
    DoubleHole => simplified(&[], F);
    IsDoubleHole => simplified(&[F], B);
    HoleToUndefined => simplified(&[T], T);
    ToBoolean => simplified(&[T], B);
    Not => simplified(&[B], B);
    /// Whether two words are the same. That is `===` unless both may be numbers, strings or
    /// BigInts.
    Identical => simplified(&[T, T], B).commutative(true);
    /// `==` on objects, `null` and `undefined`.
    IdenticalOrNullish => simplified(&[T, T], B).commutative(true);
    StrictEqual => simplified(&[T, T], B).flattening();
    SameValue => simplified(&[T, T], B).flattening();
    /// What a call of the value goes through, whether or not it is a function.
    SharedOf => simplified(&[T], T);
    /// From a receiver and a name with this hash: the property, or the hole if the megamorphic
    /// cache does not have it at hand.
    ProbeSharedCache(_: u32) => simplified(&[T, T], T).reading(Regions::ALL);
    /// The value, and the prototype to look for.
    HasPrototype => simplified(&[T, T], B).reading(Regions::of_field(FieldKind::Shape).with(Regions::ENGINE));

    /// ToNumber of a number, a boolean, `null` or `undefined`.
    OddballToNumber => simplified(&[T], F);
    /// An operator of the language, on numbers.
    Number(op: BinaryOp) => simplified(&[F, F], F)
        .commutative(matches!(op, BinaryOp::Add | BinaryOp::Multiply | BinaryOp::BitAnd | BinaryOp::BitOr | BinaryOp::BitXor));
    NumberMath(_: MathFunction) => simplified(&[F], F);
    /// `x ** 0.5`, which differs from the square root at -0 and -Infinity.
    NumberPowHalf => simplified(&[F], F);
    NumberImul => simplified(&[W, W], W).commutative(true);
    NumberMin => simplified(&[F, F], F).commutative(true);
    NumberMax => simplified(&[F, F], F).commutative(true);
    NumberToUint8Clamped => simplified(&[F], W);
    /// `Equal`, `Less` or `LessOrEqual`.
    NumberCompare(condition: Condition) => simplified(&[F, F], B).commutative(condition == Condition::Equal);
    NumberSameValue => simplified(&[F, F], B).commutative(true);
    /// `Less` or `LessOrEqual`.
    StringCompare(_: Condition) => simplified(&[T, T], B).flattening();
    /// The result must not be too long.
    StringConcat => simplified(&[T, T], T).allocating().terminating();
    /// The index must be in bounds.
    StringCodeUnit => simplified(&[T, W], W).flattening();
    StringFromCodeUnit => simplified(&[W], T).allocating();

    /// Stores to all its fields must follow, with no deopt, poll or call between.
    Allocate(_: Allocation) => simplified(&[], T).allocating();
    LoadField(field: Field) => simplified(&[T], field.memory().rep()).reading(field.region());
    StoreField(field: Field) => simplified(&[T, field.memory().rep()], NO).writing(field.region());
    /// Storage and index.
    LoadElement(elements: Elements) => simplified(&[if elements.0.is_typed() { P } else { T }, W], elements.memory().rep()).reading(elements.region());
    StoreElement(elements: Elements) => simplified(&[if elements.0.is_typed() { P } else { T }, W, elements.memory().rep()], NO).writing(elements.region());
    /// Makes an index of a dense object writable, or deoptimizes. Says whether that is an array.
    GrowElements(_: bool) => simplified(&[T, W], NO).writing(ARRAY_STRUCTURE).allocating().checking();
    /// Makes a dense array's elements at least as wide as a packed kind.
    WidenElements(_: ElementKind) => simplified(&[T], NO).writing(ARRAY_STRUCTURE).allocating();
    /// Counts a step, and lets the collector run. At the function's entry, also checks the stack.
    Poll(_: bool) => simplified(&[], NO).terminating();
    /// Deoptimizes if the options say so.
    ForcedDeoptSite => simplified(&[], NO).writing(Regions::ENGINE).checking();

    Int32ToTagged => simplified(&[W], T);
    Uint32ToTagged => simplified(&[W], T);
    /// Says whether a whole number is boxed as an int32.
    Float64ToTagged(_: bool) => simplified(&[F], T);
    BitToTagged => simplified(&[B], T);
    Word32ToBit => simplified(&[W], B);
    Float64ToBit => simplified(&[F], B);
    TaggedToInt32 => simplified(&[T], W);
    TaggedToFloat64 => simplified(&[T], F);
    /// The standard's ToInt32, of a number or an oddball.
    TruncateTagged => simplified(&[T], W);
    /// The standard's ToInt32.
    TruncateFloat64 => simplified(&[F], W);
    CheckedFloat64ToInt32 => simplified(&[F], W).checking();
    CheckedUint32ToInt32 => simplified(&[W], W).checking();
    /// Deoptimizes unless the result is an int32. Says whether it could be -0.
    CheckedInt32(_: BinaryOp, _: bool) => simplified(&[W, W], W).checking();
    /// The smallest int32 gives 2^31, unsigned.
    Int32Abs => simplified(&[W], W);
    /// A division or remainder that gives ToInt32 of JavaScript's result for every input.
    TruncatedDivision(_: IntOp) => simplified(&[W, W], W);

    IntConstant(width: Width, _: i64) => machine(&[], width.rep());
    FloatConstant(_: u64) => machine(&[], F);
    External(_: External) => machine(&[], P);
    /// Divisions trap, so they exist only in the block IR, behind their guards.
    Int(op: IntOp, width: Width) => machine(&[width.rep(), width.rep()], width.rep()).commutative(op.is_commutative()).associative(op.is_commutative());
    /// Deoptimizes on signed overflow.
    IntWithoutOverflow(_: IntOp) => machine(&[W, W], W).checking();
    CountLeadingZeros => machine(&[W], W);
    IntCompare(condition: Condition, width: Width) => machine(&[width.rep(), width.rep()], B)
        .commutative(matches!(condition, Condition::Equal | Condition::NotEqual));
    Float(op: FloatOp) => machine(&[F, F], F).commutative(!matches!(op, FloatOp::Subtract | FloatOp::Divide));
    UnaryFloat(_: UnaryFloatOp) => machine(&[F], F);
    FloatCompare(_: Condition) => machine(&[F, F], B);
    Convert(conversion: Conversion) => machine(&[conversion.reps().0], conversion.reps().1);
    Select(rep: Rep) => machine(&[B, rep, rep], rep);
    Load(memory: Memory, _: u32, region: Regions) => machine(&[P], memory.rep()).reading(region);
    Store(memory: Memory, _: u32, region: Regions) => machine(&[P, memory.rep()], NO).writing(region);
    StackPointer => machine(&[], P).ordered();
    /// Takes a cell of this size class, having made sure of room for so many. With a count of
    /// zero, an earlier one has made sure.
    BumpAllocate(_: u32, _: u32) => machine(&[], T).allocating();
    /// Logs the frame that a deopt would rebuild, and goes on.
    LogFrame => machine(&[], NO).reading(Regions::ALL).writing(Regions::ENGINE).allocating().checking();
    Call(helper: Helper) => helper.signature().row;
    /// A function's shared part, the callee, the receiver, `new.target`, the arguments.
    CallEntry => machine(&[T, T, T, T], T).variadic(T).calling();
}

impl Op {
    /// Whether the node starts a basic block.
    pub fn is_block_head(self) -> bool {
        matches!(self, Op::Start | Op::Merge | Op::Loop | Op::IfTrue | Op::IfFalse)
    }

    pub fn is_block_end(self) -> bool {
        matches!(self, Op::Branch | Op::Return | Op::Deoptimize(_) | Op::Unreachable)
    }

    /// Whether the node only describes what a deopt rebuilds.
    pub fn is_state(self) -> bool {
        matches!(self, Op::FrameState(_) | Op::WithObjects | Op::ObjectState(_))
    }

    /// Whether the node needs no code of its own, and can be repeated at each use.
    pub fn is_constant(self) -> bool {
        use Op::*;
        matches!(
            self,
            Constant(_)
                | Shape(_)
                | DoubleHole
                | VirtualObject(_)
                | IntConstant(..)
                | FloatConstant(_)
                | External(_)
        )
    }

    /// Whether the node yields its first input, and only adds knowledge of it.
    pub fn is_refinement(self) -> bool {
        matches!(self, Op::Check(_) | Op::CheckBounds | Op::Refine(_) | Op::KeepType | Op::Bound(_))
    }

    /// Whether the node only boxes its input, which a deopt can do itself.
    pub fn is_boxing(self) -> bool {
        matches!(
            self,
            Op::Int32ToTagged | Op::Uint32ToTagged | Op::Float64ToTagged(_) | Op::BitToTagged
        )
    }
}
