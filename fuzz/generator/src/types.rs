//! What the generator takes a value to be.
//!
//! A type is an intention and no promise: widening and churn break it on purpose.

use birdstrike_syntax::ast::Key;

use crate::dialect::Part;

macro_rules! types {
    ($($(#[$doc:meta])* $name:ident $(: $part:ident)?,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Ty {
            $($(#[$doc])* $name,)*
        }

        impl Ty {
            pub fn named(name: &str) -> Option<Ty> {
                match name {
                    $(stringify!($name) => Some(Ty::$name),)*
                    _ => None,
                }
            }

            /// The part of the language without which there is no such value.
            pub fn part(self) -> Option<Part> {
                match self {
                    $($(Ty::$name => Some(Part::$part),)?)*
                    _ => None,
                }
            }
        }
    };
}

types! {
    Int,
    Num,
    Bool,
    Str,
    Big: BigInt,
    Sym: Symbols,
    /// Anything that engines agree on how to convert.
    Any,
    /// Fit only to be shown or compared, since its text is open: an error, or a builtin.
    Opaque,
    Obj,
    /// An object that has the method `m` and the accessor `p`.
    Instance,
    /// An object that runs the program's code when it is converted.
    Hooked,
    Arr,
    Typed: TypedArrays,
    Bytes: TypedArrays,
    Buffer: TypedArrays,
    SharedBuffer: TypedArrays,
    View: TypedArrays,
    /// It takes numbers and gives one.
    Func,
    /// It takes a number and gives a `Func` that has captured it.
    Factory,
    /// It makes an `Instance`.
    Class,
    Iterable: Iterators,
    Iterator: Iterators,
    Generator: Generators,
    AsyncGenerator: Async,
    Promise: Async,
    Map: Collections,
    Set: Collections,
    WeakMap: Collections,
    WeakSet: Collections,
    WeakRef: Collections,
    Registry: Collections,
    RegExp: RegExp,
    Date,
    /// One that the program made, so its text is known.
    Error,
    Resource: Using,
    Stack: Using,
    AsyncStack: Using,
    // The rest are what builtins want for a parameter.
    Index,
    /// It decides how much is allocated, so it is small.
    Size,
    Radix,
    Digits,
    Exponent,
    CodePoint,
    DateField,
    DateText,
    NumberText,
    Json,
    Encoded,
    Base64,
    Hex,
    Flags,
    Form,
    Replacement,
    /// A string or a regular expression.
    Pattern,
    Key,
    Keys,
    Proto,
    Descriptor,
    Descriptors,
    Entries,
    Options,
    /// An array, or something that passes for one.
    List,

    SetLike: Collections,
    Promises: Async,
    Callback,
    Predicate,
    ListCallback,
    Comparator,
    Reviver,
    /// A callback that gets a reason for a rejection.
    Handler,
    Executor,
}

impl Ty {
    /// Whether a value of this type will do where one of `wanted` is asked for.
    pub fn fits(self, wanted: Ty) -> bool {
        use Ty::*;
        self == wanted
            || match wanted {
                Num | Index | DateField => self == Int,
                Any => matches!(self, Int | Num | Bool | Str | Obj | Hooked | Index),
                Opaque => true,
                Obj => self == Instance,
                Typed => self == Bytes,
                List => matches!(self, Arr | Typed),
                Iterator => self == Generator,
                Iterable => matches!(self, Arr | Typed | Map | Set | Iterator | Generator),
                Pattern => matches!(self, Str | RegExp),
                SetLike => matches!(self, Set | Map),
                _ => false,
            }
    }

    pub fn is_number(self) -> bool {
        matches!(self, Ty::Int | Ty::Num)
    }

    pub fn is_callee(self) -> bool {
        matches!(self, Ty::Func | Ty::Factory | Ty::Class)
    }

    pub fn is_callback(self) -> bool {
        self as u8 >= Ty::Callback as u8
    }

    /// Whether values of it have state, so that it pays to keep a few and use them again.
    pub fn has_identity(self) -> bool {
        (Ty::Obj as u8..=Ty::AsyncStack as u8).contains(&(self as u8)) || self == Ty::Sym
    }
}

/// The keys that programs use, with what each holds. They are few, so that operations meet.
///
/// A key's position is its *rank*. An accessor or a method uses only keys of a lower rank, so none
/// can reach itself.
pub const KEYS: &[(&str, Ty)] = &[
    ("a", Ty::Int),
    ("b", Ty::Num),
    ("c", Ty::Int),
    ("s", Ty::Any),
    ("o", Ty::Obj),
    ("p", Ty::Int),
    ("m", Ty::Func),
];

pub fn rank_of(key: &str) -> usize {
    KEYS.iter().position(|row| row.0 == key).unwrap_or(0)
}

/// Its name, if it is one of [`KEYS`].
pub fn known_key(key: &Key) -> Option<&'static str> {
    KEYS.iter().map(|row| row.0).find(|it| *key == Key::from(*it))
}
