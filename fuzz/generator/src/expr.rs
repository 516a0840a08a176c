//! Expressions as text, with what the builder must know to combine them.

use std::fmt;

/// Writes lines of the program. The arguments may use the builder.
macro_rules! emit {
    ($b:expr, $($format:tt)*) => {{
        let text = format!($($format)*);
        $b.write(&text);
    }};
}

/// An expression that can stand before a dot: a name, a call or a member.
macro_rules! atom {
    ($($format:tt)*) => { $crate::expr::Expr::new(format!($($format)*), $crate::expr::Binding::Atom) };
}

/// An expression that needs parentheses as an operand.
macro_rules! compound {
    ($($format:tt)*) => { $crate::expr::Expr::new(format!($($format)*), $crate::expr::Binding::Compound) };
}

/// What an expression mostly yields during warm-up. Widening and overflow break this on purpose.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ty {
    Int,
    Num,
    Bool,
    Str,
    /// A primitive or a plain object. Never a function or an error, whose text is unspecified, and
    /// never a shared array, which could come to contain itself.
    Any,
    /// Has the fields `a` and `b`.
    Object,
    /// An object that also inherits the field `c`, the method `m` and the accessor `p`.
    Instance,
    Array,
    TypedArray,
    /// Takes numbers and returns one.
    Function,
}

impl Ty {
    pub fn is_scalar(self) -> bool {
        matches!(self, Ty::Int | Ty::Num | Ty::Bool | Ty::Str | Ty::Any)
    }

    pub fn fits(self, wanted: Ty) -> bool {
        self == wanted
            || matches!((self, wanted), (Ty::Int, Ty::Num) | (Ty::Instance, Ty::Object))
            || (wanted == Ty::Any && self.is_scalar())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binding {
    Atom,
    /// A number, a prefix operation or an object literal: an operand, but not before a dot.
    Prefix,
    Compound,
}

/// How long a string the value can be, whatever has been widened. This is a proof, unlike [`Ty`]:
/// it keeps `x = x + x` from doubling a string in a loop.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Text {
    /// Never a string, nor an object that converts to one.
    Never,
    /// At most a constant longer than a stored string, so it may be stored.
    Bounded,
    /// May join several stored strings.
    Joined,
}

#[derive(Clone)]
pub struct Expr {
    /// The source without outer parentheses. `Display` adds them where an operand needs them.
    pub bare: String,
    pub binding: Binding,
    pub text: Text,
}

impl Expr {
    pub fn new(bare: String, binding: Binding) -> Self {
        Expr { bare, binding, text: Text::Never }
    }

    pub fn prefix(operator: &str, operand: &Expr) -> Self {
        Expr::new(format!("{operator}{}", operand.base()), Binding::Prefix)
    }

    pub fn binary(left: &Expr, operator: &str, right: &Expr) -> Self {
        let text = match operator {
            "+" if left.text != Text::Never && right.text != Text::Never => Text::Joined,
            "+" | "&&" | "||" | "??" => left.text.max(right.text),
            _ => Text::Never,
        };
        compound!("{left} {operator} {right}").with_text(text)
    }

    pub fn with_text(self, text: Text) -> Self {
        Expr { text, ..self }
    }

    /// Marks a value that was read from a place that can hold anything.
    pub fn loaded(self) -> Self {
        self.with_text(Text::Bounded)
    }

    /// The source as it must be written before a dot or a bracket.
    pub fn base(&self) -> String {
        let is_digits = self.bare.starts_with(|c: char| c.is_ascii_digit());
        if self.binding == Binding::Atom && !is_digits {
            self.bare.clone()
        } else {
            format!("({})", self.bare)
        }
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.binding == Binding::Compound {
            write!(f, "({})", self.bare)
        } else {
            f.write_str(&self.bare)
        }
    }
}
