//! Compiled functions and scripts. They hold no heap values, and never change once they are made.

use std::cell::{Cell, OnceCell};
use std::fmt;
use std::ops::{Deref, Range};
use std::rc::Rc;

use crate::{ConstantIndex, Instruction, Offset, OuterScope, Position, Register, Source};

#[derive(Clone, Debug, PartialEq)]
pub enum Constant {
    Number(f64),
    /// UTF-16 code units, since a literal may hold a lone surrogate.
    String(Box<[u16]>),
    /// Decimal digits.
    BigInt(Box<str>),
    Symbol(WellKnown),
    /// The parts of a tagged template.
    Template(Box<[TemplatePart]>),
}

/// The symbols that bytecode looks up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum WellKnown {
    Iterator,
    AsyncIterator,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TemplatePart {
    /// `None` if it has an invalid escape.
    pub cooked: Option<Box<[u16]>>,
    pub raw: Box<[u16]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionKind {
    /// The top level of a script. Its `this` is the global object, and it returns the script's
    /// completion value.
    Script,
    /// The top level of a module. Its context holds the cells of its imports and exports.
    Module,
    /// A declaration or a function expression.
    Normal,
    /// Reads `this`, `new.target` and `arguments` from its context, as it does any other binding.
    Arrow,
    /// A method, getter or setter, or the code that initializes a class's fields.
    Method,
    BaseConstructor,
    /// Is given no receiver, and always returns an object.
    DerivedConstructor,
}

/// A function that can suspend. [`crate::coroutine`] says how.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CoroutineKind {
    Generator,
    Async,
    AsyncGenerator,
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
    pub fields: u32,
    /// The name of each `PropertySlot`.
    pub properties: Vec<ConstantIndex>,
    /// The name of each `GlobalSlot`.
    pub globals: Vec<ConstantIndex>,
    /// The keys of each `ObjectSlot`.
    pub objects: Vec<Box<[ConstantIndex]>>,
}

/// One function. It dereferences to its [`Body`], which may be generated only then.
pub struct FunctionCode {
    /// The initial value of the `name` property.
    pub name: String,
    pub kind: FunctionKind,
    pub coroutine: Option<CoroutineKind>,
    pub strict: bool,
    /// The initial value of the `length` property.
    pub length: u16,
    /// How many arguments the entry copies to the registers from [`Register::FIRST_PARAMETER`].
    pub parameter_count: u16,
    pub source: Rc<Source>,
    /// The bytes of the source that `toString` gives.
    pub span: Range<u32>,
    pub(crate) body: OnceCell<Body>,
    /// Until there is a body.
    pub(crate) deferred: Cell<Option<Box<dyn FnOnce() -> Body>>>,
}

/// The bytecode of one function.
///
/// Loops nest properly. A loop is the instructions from its header to its one `JumpLoop`; no two
/// loops share a header, and nothing jumps from outside a loop to behind its header.
#[derive(Debug)]
pub struct Body {
    pub register_count: u16,
    /// The register in which the entry puts a fresh, unmapped arguments object.
    pub arguments: Option<Register>,
    /// The register in which it puts an array of the arguments beyond the parameters.
    pub rest: Option<Register>,
    pub instructions: Box<[Instruction]>,
    pub constants: Box<[Constant]>,
    pub functions: Box<[Rc<FunctionCode>]>,
    /// What each direct `eval` can see.
    pub eval_scopes: Box<[Rc<OuterScope>]>,
    /// Inner handlers come before the ones that hold them.
    pub handlers: Box<[Handler]>,
    pub slots: SlotLayout,
    /// For each instruction, the byte of the source that it came from.
    pub positions: Box<[u32]>,
}

impl Body {
    /// The handler that catches what the instruction at `offset` throws.
    pub fn handler_at(&self, offset: Offset) -> Option<&Handler> {
        self.handlers.iter().find(|handler| handler.range.contains(&offset))
    }
}

impl Deref for FunctionCode {
    type Target = Body;

    #[inline]
    fn deref(&self) -> &Body {
        self.body.get_or_init(|| self.deferred.take().expect("it has no body yet")())
    }
}

impl fmt::Debug for FunctionCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("FunctionCode").field(&self.name).field(&self.body).finish()
    }
}

impl FunctionCode {
    /// Whether its body is generated.
    pub fn has_bytecode(&self) -> bool {
        self.body.get().is_some()
    }

    /// The name for traces.
    pub fn display_name(&self) -> &str {
        match self.name.as_str() {
            _ if self.kind == FunctionKind::Script => "<script>",
            _ if self.kind == FunctionKind::Module => "<module>",
            "" => "<anonymous>",
            name => name,
        }
    }

    pub fn is_constructor(&self) -> bool {
        match self.kind {
            FunctionKind::Normal => self.coroutine.is_none(),
            kind => {
                matches!(kind, FunctionKind::BaseConstructor | FunctionKind::DerivedConstructor)
            }
        }
    }

    pub fn position_at(&self, offset: Offset) -> Position {
        self.source.position(self.positions[offset.index()])
    }

    /// The source of what the call or `new` at `offset` calls, such as `a.b[i]`. It is empty if that
    /// is long, or if the instruction is no call.
    pub fn callee_text(&self, offset: Offset) -> &str {
        match self.instructions[offset.index()] {
            // The position of a call is the end of its callee.
            Instruction::Call { .. }
            | Instruction::CallMethod { .. }
            | Instruction::Construct { .. }
            | Instruction::Invoke { .. } => {
                self.source.operand_before(self.positions[offset.index()])
            }
            _ => "",
        }
    }
}

/// A script, with the globals that must be declared before it runs.
#[derive(Debug)]
pub struct Script {
    pub code: Rc<FunctionCode>,
    /// In the order in which they are to be created.
    pub declarations: Vec<(String, GlobalKind)>,
    /// Whether it has a tagged template, in any of its functions.
    pub has_templates: bool,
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
