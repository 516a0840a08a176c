//! How operators and natives are spelled.

use crate::{BinaryOp, CompareOp, Native, Predicate, UnaryOp};

impl BinaryOp {
    pub fn symbol(self) -> &'static str {
        match self {
            BinaryOp::Add => "+",
            BinaryOp::Subtract => "-",
            BinaryOp::Multiply => "*",
            BinaryOp::Divide => "/",
            BinaryOp::Remainder => "%",
            BinaryOp::Exponentiate => "**",
            BinaryOp::BitAnd => "&",
            BinaryOp::BitOr => "|",
            BinaryOp::BitXor => "^",
            BinaryOp::ShiftLeft => "<<",
            BinaryOp::ShiftRight => ">>",
            BinaryOp::ShiftRightUnsigned => ">>>",
        }
    }
}

impl UnaryOp {
    pub fn symbol(self) -> &'static str {
        match self {
            UnaryOp::ToNumber => "+",
            UnaryOp::ToNumeric => "numeric",
            UnaryOp::Negate => "-",
            UnaryOp::BitNot => "~",
            UnaryOp::Increment => "++",
            UnaryOp::Decrement => "--",
        }
    }
}

impl CompareOp {
    pub fn symbol(self) -> &'static str {
        match self {
            CompareOp::Equal => "==",
            CompareOp::NotEqual => "!=",
            CompareOp::StrictEqual => "===",
            CompareOp::StrictNotEqual => "!==",
            CompareOp::Less => "<",
            CompareOp::LessOrEqual => "<=",
            CompareOp::Greater => ">",
            CompareOp::GreaterOrEqual => ">=",
        }
    }
}

impl Predicate {
    pub fn symbol(self) -> &'static str {
        match self {
            Predicate::Truthy => "truthy",
            Predicate::Undefined => "undefined",
            Predicate::Null => "null",
            Predicate::Nullish => "nullish",
            Predicate::Boolean => "boolean",
            Predicate::Number => "number",
            Predicate::String => "string",
            Predicate::Function => "function",
            Predicate::TypeofObject => "object",
            Predicate::Object => "an object",
        }
    }
}

macro_rules! native_names {
    ($($name:ident)*) => {
        impl Native {
            /// The name in a script, without the `%`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Native::$name => stringify!($name),)*
                }
            }

            pub fn from_name(name: &str) -> Option<Native> {
                [$(Native::$name),*].into_iter().find(|native| native.name() == name)
            }
        }
    };
}

native_names! {
    PrepareFunctionForOptimization OptimizeFunctionOnNextCall OptimizeMaglevOnNextCall
    CompileBaseline OptimizeOsr
    NeverOptimizeFunction DeoptimizeNow DeoptimizeFunction GetOptimizationStatus HaveSameMap
    DebugPrint
}
