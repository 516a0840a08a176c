//! Compiled functions and scripts. They hold no heap values, and never change.

use std::ops::Range;
use std::rc::Rc;

use crate::{ConstantIndex, Instruction, Offset, Register};

#[derive(Clone, Debug, PartialEq)]
pub enum Constant {
    Number(f64),
    /// UTF-16 code units, since a literal may hold a lone surrogate.
    String(Box<[u16]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionKind {
    /// The top level of a script. Its `this` is the global object, and it returns the script's
    /// completion value.
    Script,
    /// A declaration or a function expression: the only kind that `new` accepts.
    Normal,
    /// Reads `this`, `new.target` and `arguments` from its context, as it does any other binding.
    Arrow,
    /// A method, getter or setter.
    Method,
}

/// Where exceptions go. The target lies after the range, and inside every loop that holds the range.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Handler {
    pub range: Range<Offset>,
    pub target: Offset,
    /// Receives the thrown value.
    pub exception: Register,
}

/// The feedback slots of a function. Each belongs to exactly one instruction.
#[derive(Clone, Debug, Default)]
pub struct SlotLayout {
    pub types: u32,
    pub elements: u32,
    pub calls: u32,
    pub arrays: u32,
    /// The name of each `PropertySlot`.
    pub properties: Vec<ConstantIndex>,
    /// The name of each `GlobalSlot`.
    pub globals: Vec<ConstantIndex>,
    /// The keys of each `ObjectSlot`.
    pub objects: Vec<Box<[ConstantIndex]>>,
}

/// The bytecode of one function.
///
/// Loops nest properly. A loop is the instructions from its header to its one `JumpLoop`; no two
/// loops share a header, and nothing jumps from outside a loop to behind its header.
#[derive(Debug)]
pub struct FunctionCode {
    /// The initial value of the `name` property.
    pub name: String,
    pub kind: FunctionKind,
    pub strict: bool,
    /// The initial value of the `length` property.
    pub length: u16,
    /// How many arguments the entry copies to the registers from [`Register::FIRST_PARAMETER`].
    pub parameter_count: u16,
    pub register_count: u16,
    /// The register in which the entry puts a fresh, unmapped arguments object.
    pub arguments: Option<Register>,
    pub instructions: Box<[Instruction]>,
    pub constants: Box<[Constant]>,
    pub functions: Box<[Rc<FunctionCode>]>,
    /// Inner handlers come before the ones that hold them.
    pub handlers: Box<[Handler]>,
    pub slots: SlotLayout,
    pub source: Rc<Source>,
    /// The bytes of the source that `toString` gives.
    pub span: Range<u32>,
    /// For each instruction, the byte of the source that it came from.
    pub positions: Box<[u32]>,
}

impl FunctionCode {
    /// The handler that catches what the instruction at `offset` throws.
    pub fn handler_at(&self, offset: Offset) -> Option<&Handler> {
        self.handlers.iter().find(|handler| handler.range.contains(&offset))
    }

    pub fn position_at(&self, offset: Offset) -> Position {
        self.source.position(self.positions[offset.index()])
    }
}

/// A script, with the globals that must be declared before it runs.
#[derive(Debug)]
pub struct Script {
    pub code: Rc<FunctionCode>,
    /// In the order in which they are to be created.
    pub declarations: Vec<(String, GlobalKind)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GlobalKind {
    Var,
    /// The `var` that Annex B makes for a function in a block, unless a `let` or `const` of an
    /// earlier script has the name.
    BlockFunctionVar,
    Function,
    Let,
    Const,
}

/// A line and a column, both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// The text of a script, under the name that errors and traces give it.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    pub fn position(&self, byte: u32) -> Position {
        let before = &self.text[..byte as usize];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        Position {
            line: before.matches('\n').count() as u32 + 1,
            column: before[line_start..].chars().count() as u32 + 1,
        }
    }
}
