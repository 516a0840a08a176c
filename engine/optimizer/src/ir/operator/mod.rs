//! The operators, in four *vocabularies*. Lowering takes a graph from the second to the last.
//!
//! | Vocabulary | `a + b` | Until |
//! | --- | --- | --- |
//! | The common ones, in [`Op`] | Control flow, constants and frame states | The end |
//! | [`JsOp`] | `JsBinary[Add] a, b`, which may call `valueOf` | Generic lowering |
//! | [`SimplifiedOp`] | `NumberAdd a, b`, on what are known to be numbers | Machine lowering |
//! | [`MachineOp`] | `Int32Add a, b` | The back end |
//!
//! Each operator has a [`Row`]. Value numbering, dead-code removal and scheduling decide from that
//! alone.

/// Declares a vocabulary. Its operators' names get the prefix. One that is `sampled` can list them.
macro_rules! operators {
    (
        $(#[$about:meta])* enum $vocabulary:ident as $prefix:literal $(, $sampled:ident)?;
        $($(#[$doc:meta])* $name:ident $(($($parameter:tt: $type:ty),*))? => $row:expr;)*
    ) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $vocabulary {
            $($(#[$doc])* $name $(($($type),*))?,)*
        }

        impl $vocabulary {
            #[inline]
            pub fn row(self) -> Row {
                match self {
                    $(Self::$name $(($($parameter),*))? => $row,)*
                }
            }

            pub(super) fn variant_name(self) -> &'static str {
                match self {
                    $(Self::$name { .. } => concat!($prefix, stringify!($name)),)*
                }
            }
        }

        samples!($($sampled)?; $vocabulary; $($name($($($type),*)?))*);
    };
}

macro_rules! samples {
    (; $($unsampled:tt)*) => {};
    (sampled; $vocabulary:ident; $($name:ident($($type:ty),*))*) => {
        impl $crate::ir::Samples for $vocabulary {
            fn samples() -> Vec<Self> {
                [$(samples!(@of Self::$name $(, $type)*)),*].concat()
            }
        }
    };
    (@of $make:expr) => { vec![$make] };
    (@of $make:expr, $a:ty) => { Vec::from_iter(<$a>::samples().into_iter().map($make)) };
    (@of $make:expr, $a:ty, $b:ty) => {
        Vec::from_iter(<($a, $b)>::samples().into_iter().map(|(a, b)| $make(a, b)))
    };
}

mod js;
mod machine;
mod simplified;

pub use js::JsOp;
pub use machine::MachineOp;
pub use simplified::SimplifiedOp;

use super::*;

const NO: Rep = Rep::None;
const B: Rep = Rep::Bit;
const W: Rep = Rep::Word32;
const P: Rep = Rep::Word64;
const F: Rep = Rep::Float64;
const T: Rep = Rep::Tagged;

operators! {
    /// An operator of any vocabulary.
    enum Op as "";

    Start => Row::new(&[], NO).with_arity(Arity::None, Arity::None);
    /// Its inputs are all that leave the function, and a `Terminate` for each loop.
    End => Row::new(&[], NO).with_arity(Arity::None, Arity::Many);
    /// On the effect chain, so that a block's effects are those between its head and its end.
    Branch => Row::new(&[B], NO).with_arity(Arity::One, Arity::One);
    IfTrue => Row::new(&[], NO).with_arity(Arity::None, Arity::One);
    IfFalse => Row::new(&[], NO).with_arity(Arity::None, Arity::One);
    Merge => Row::new(&[], NO).with_arity(Arity::None, Arity::Many);
    /// The entry, then the one back edge.
    Loop => Row::new(&[], NO).with_arity(Arity::None, Arity::Many);
    Phi(rep: Rep) => Row::new(&[], rep).variadic(rep).with_arity(Arity::None, Arity::One);
    EffectPhi => Row::new(&[], NO).with_arity(Arity::Many, Arity::One);
    Return => Row::new(&[T], NO).with_arity(Arity::One, Arity::One);
    Deoptimize(_: Reason) => Row::new(&[], NO).checking().with_arity(Arity::One, Arity::One);
    /// Follows an operation that always throws.
    Unreachable => Row::new(&[], NO).with_arity(Arity::One, Arity::One);
    /// Keeps a loop in the graph although it may have no exit.
    Terminate => Row::new(&[], NO).with_arity(Arity::One, Arity::One);
    /// Deoptimizes if its input is the given bit.
    DeoptimizeIf(_: bool, _: Reason) => Row::new(&[B], NO).checking();
    /// A node that has given way. Its users get its one input of each group instead.
    Replaced => Row::new(&[], NO).variadic(T);
    Parameter(parameter: Parameter) => Row::new(&[], if matches!(parameter, Parameter::ArgumentCount | Parameter::ArgumentAddress) { P } else { T });
    Constant(_: Constant) => Row::new(&[], T);
    /// The live registers of an interpreter frame.
    FrameState(_: FrameInfoId) => Row::new(&[], NO).variadic(T).with_outer_state();
    /// A frame state, with the states of the virtual objects that it reaches.
    WithObjects => Row::new(&[], NO).variadic(NO).with_outer_state();
    /// The fields of a virtual object at one deopt.
    ObjectState(_: ObjectInfoId) => Row::new(&[], NO).variadic(T).with_outer_state();
    /// Stands in frame states for an allocation that was removed.
    VirtualObject(_: u32) => Row::new(&[], T);

    Js(op: JsOp) => op.row();
    Simplified(op: SimplifiedOp) => op.row();
    Machine(op: MachineOp) => op.row();
}

/// Lets an operator of one vocabulary stand wherever an [`Op`] is given or compared.
macro_rules! is_an_op {
    ($($variant:ident($vocabulary:ty)),*) => {$(
        impl From<$vocabulary> for Op {
            #[inline]
            fn from(op: $vocabulary) -> Op {
                Op::$variant(op)
            }
        }

        impl PartialEq<$vocabulary> for Op {
            #[inline]
            fn eq(&self, other: &$vocabulary) -> bool {
                matches!(self, Op::$variant(op) if op == other)
            }
        }
    )*};
}

is_an_op!(Js(JsOp), Simplified(SimplifiedOp), Machine(MachineOp));

impl Op {
    pub fn name(self) -> &'static str {
        match self {
            Js(op) => op.variant_name(),
            Simplified(op) => op.variant_name(),
            Machine(op) => op.variant_name(),
            common => common.variant_name(),
        }
    }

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
        matches!(
            self,
            Op::Constant(_)
                | Op::VirtualObject(_)
                | Simplified(SimplifiedOp::Shape(_) | SimplifiedOp::DoubleHole)
                | Machine(
                    MachineOp::IntConstant(..)
                        | MachineOp::FloatConstant(_)
                        | MachineOp::External(_)
                )
        )
    }

    /// Whether the node yields its first input, and only adds knowledge of it.
    pub fn is_refinement(self) -> bool {
        matches!(
            self,
            Simplified(
                SimplifiedOp::Check(_)
                    | SimplifiedOp::CheckBounds
                    | SimplifiedOp::Refine(_)
                    | SimplifiedOp::KeepType
                    | SimplifiedOp::Bound(_)
            )
        )
    }

    /// Whether the node only boxes its input, which a deopt can do itself.
    pub fn is_boxing(self) -> bool {
        matches!(
            self,
            Simplified(
                SimplifiedOp::Int32ToTagged
                    | SimplifiedOp::Uint32ToTagged
                    | SimplifiedOp::Float64ToTagged(_)
                    | SimplifiedOp::BitToTagged
                    | SimplifiedOp::Word64ToBigInt(_)
            )
        )
    }
}
