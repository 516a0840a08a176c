//! The functions of the runtime that optimized code calls.

use super::{FieldKind, Regions, Rep, Row};

/// Gives the table of helpers to a macro. This file makes [`Helper`] and its rows from it, and the
/// JIT makes the `extern "C"` entries, so the two cannot differ.
///
/// A line has these parts:
///
/// - `hot`, or `cold` for a rare call that saves every register itself, and so costs no spills.
/// - The helper, and the JIT's function that does its work. That gets the engine first.
/// - `[T]` if it stands for a bytecode instruction. In the IR, its first inputs are then a function
///   and an offset. The JIT decodes that instruction, and passes the operands `T` in their place.
/// - The parameters. `...values` are all further inputs, and `&values` is a count and an address.
/// - The result, and the effects. A `Completion` is a value or an exception.
#[macro_export]
macro_rules! with_helpers {
    ($declare:ident) => { $declare! {
        hot Binary = binary[BinaryOp](left: Value, right: Value) -> Completion => row().calling();
        hot Unary = unary[UnaryOp](operand: Value) -> Completion => row().calling();
        hot Compare = compare[CompareOp](left: Value, right: Value) -> Completion => row().calling();
        hot InstanceOf = instance_of[CallSlot](value: Value, class: Value) -> Completion => row().calling();
        hot LoadGlobal = load_global[GlobalLoad]() -> Completion => row().calling();
        hot StoreGlobal = store_global[GlobalSlot](value: Value) -> Completion => row().calling();
        hot GetProperty = get_property[PropertySlot](base: Value) -> Completion => row().calling();
        hot SetProperty = set_property[PropertySlot](base: Value, value: Value) -> Completion => row().calling();
        hot GetElement = get_element[ElementSlot](base: Value, key: Value) -> Completion => row().calling();
        hot SetElement = set_element[ElementSlot](base: Value, key: Value, value: Value) -> Completion => row().calling();
        hot Construct = construct[CallSlot](callee: Value; ...arguments) -> Completion => row().calling();
        hot CallRuntime = call_runtime[RuntimeCall](; ...arguments) -> Completion => row().calling();
        hot ThrowUninitialized = throw_uninitialized[ConstantIndex]() -> Completion => row().calling();
        hot CreateClosure = create_closure[FunctionIndex](context: Value) -> Object => row().allocating();
        hot CreateContext = create_context[ContextSize](parent: Value) -> Value => row().allocating();
        hot CreateObject = create_object[ObjectSlot](; ...values) -> Object => row().allocating();
        hot CreateArray = create_array[ArraySlot](; ...values) -> Object => row().allocating();

        hot Throw = throw(exception: Value) -> Completion => row().calling();
        /// Takes the pending exception.
        hot Catch = catch() -> Completion => row().terminating();
        hot TypeOf = type_of(value: Value) -> Value => row().allocating();
        hot CoerceThis = coerce_this(this: Value) -> Value => row().allocating();
        hot CloneContext = clone_context(context: Value) -> Value => row().reading(CONTEXT_SLOTS).allocating();
        hot CreateArguments = create_arguments(callee: Object; &arguments) -> Object => row().allocating();
        hot CreateInlinedArguments = create_arguments(callee: Object; ...arguments) -> Object => row().allocating();
        hot CreateRest = create_rest(callee: Object; &arguments) -> Object => row().allocating();
        hot CreateInlinedRest = create_rest(callee: Object; ...arguments) -> Object => row().allocating();
        hot StrictEqual = strict_equal(left: Value, right: Value) -> i32 => row().flattening();
        hot SameValue = same_value(left: Value, right: Value) -> i32 => row().flattening();
        /// Gives a negative, zero or positive number.
        hot CompareStrings = compare_strings(left: JsString, right: JsString) -> i32 => row().flattening();
        hot ConcatStrings = concat_strings(left: JsString, right: JsString) -> Completion => row().allocating().terminating();

        hot BigIntBinary = bigint_binary(op: BinaryOp, left: Value, right: Value) -> Value => row().allocating();

        /// In the IR, the assertion is an index into the graph's.
        cold AssertType = assert_type(value: Value, assertion: AssertionRef) -> Completion => row().terminating();
        /// Whether `--deopt-sweep` deoptimizes at this site of the function now.
        cold SweepSite = sweep_site(function: Function, key: u32) -> u64 => row().writing(Regions::ENGINE);
        /// Code of the middle tier has spent the function's budget. Gives whether it is to leave its loop.
        cold BudgetSpent = budget_spent(function: Function, in_loop: u32) -> u64 => row().writing(Regions::ENGINE);

        hot ToInt32 = to_int32(value: f64) -> i32 => row();
        hot ShiftRightUnsigned = shift_right_unsigned(value: f64, count: f64) -> f64 => row();
        hot Remainder = remainder(dividend: f64, divisor: f64) -> f64 => row();
        hot Power = power(base: f64, exponent: f64) -> f64 => row();
        hot Math = math(function: MathFunction, argument: f64) -> f64 => row();

        cold PollAtEntry = poll_at_entry() -> Completion => row().terminating();
        cold Poll = poll() -> Completion => row().terminating();
        cold FlattenString = flatten_string(string: JsString) -> Nothing => row().writing(Regions::ENGINE).allocating();
        /// The slow path of the write barrier. The offset is that of the word in the cell.
        cold RememberWord = remember_word(cell: Value, offset: u64) -> Nothing => row().writing(Regions::ENGINE);
        cold UnitString = unit_string(unit: u32) -> JsString => row().allocating();
        /// Makes room for the element, if the elements can stay dense.
        cold GrowElements = grow_elements(object: Object, index: u32) -> Nothing => row().writing(ARRAY_STRUCTURE).allocating();
        cold WidenElements = widen_elements(array: Object, kind: ElementKind) -> Nothing => row().writing(ARRAY_STRUCTURE).allocating();
    } };
}

/// How a type of the table is passed.
#[rustfmt::skip]
macro_rules! rep {
    (Value) => { Rep::Tagged };
    (Completion) => { Rep::Tagged };
    (Object) => { Rep::Tagged };
    (JsString) => { Rep::Tagged };
    (Function) => { Rep::Tagged };
    (i32) => { Rep::Word32 };
    (u32) => { Rep::Word32 };
    (BinaryOp) => { Rep::Word32 };
    (MathFunction) => { Rep::Word32 };
    (ElementKind) => { Rep::Word32 };
    (AssertionRef) => { Rep::Word32 };
    (u64) => { Rep::Word64 };
    (f64) => { Rep::Float64 };
    (Nothing) => { Rep::None };
}

/// Stands for `$value` once for each `$token`.
macro_rules! for_each {
    ($token:tt, $value:expr) => {
        $value
    };
}

macro_rules! declare {
    ($(
        $(#[$doc:meta])* $heat:ident $name:ident = $function:ident $([$operands:ident])?
        ($($parameter:ident: $type:ident),* $(; ...$rest:ident)? $(; &$slice:ident)?) -> $result:ident
        => $row:expr;
    )*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Helper {
            $($(#[$doc])* $name,)*
        }

        impl Helper {
            pub fn row(self) -> Row {
                match self {$(
                    Helper::$name => {
                        fn row() -> Row {
                            let inputs = [
                                $(for_each!($operands, Rep::Tagged), Rep::Word32,)?
                                $(rep!($type),)*
                                $(for_each!($slice, Rep::Word64), Rep::Word64,)?
                            ];
                            Row::new(&inputs, rep!($result))$(.variadic(for_each!($rest, Rep::Tagged)))?
                        }
                        $row
                    }
                )*}
            }

            pub fn is_cold(self) -> bool {
                match self {
                    $(Helper::$name => stringify!($heat) == "cold",)*
                }
            }

            /// Whether its first inputs are a function and the offset of an instruction.
            pub fn is_for_instruction(self) -> bool {
                match self {
                    $(Helper::$name => !stringify!($($operands)?).is_empty(),)*
                }
            }
        }
    };
}

with_helpers!(declare);

pub(super) const ARRAY_STRUCTURE: Regions = Regions::of_field(FieldKind::Elements)
    .with(Regions::of_field(FieldKind::ElementKind))
    .with(Regions::of_field(FieldKind::Length));

pub(super) const CONTEXT_SLOTS: Regions =
    Regions::of_field(FieldKind::ContextSlot).with(Regions::of_field(FieldKind::InternalSlot));
