//! Bytecode generation: one walk over the syntax tree.
//!
//! Registers form a stack. A scope pushes its context and its uncaptured bindings, and an
//! expression its temporaries. Since each context has a register of its own, leaving a scope takes
//! no code.
//!
//! Variables serve directly as operands and destinations, under two rules:
//!
//! - An operand that waits while other code runs is copied if that code assigns the variable
//!   (`hold`).
//! - An expression writes a variable's register only as the last thing it does. If it must write
//!   sooner, it works in a temporary (`scratch`).

mod assignment;
mod builder;
mod call;
mod class;
mod condition;
mod control;
mod coroutine;
pub(crate) mod deferred;
mod dynamic;
mod expression;
mod function;
mod iteration;
mod literal;
mod loops;
mod object;
mod operator;
mod parameters;
mod pattern;
mod place;
mod registers;
mod resource;
mod statement;
mod switch;
mod variable;

use std::rc::Rc;

use self::deferred::{Input, Tree};
use crate::coroutine::Suspension;
use crate::scope::{FunctionSyntax, ScopeId, Scopes};
use crate::{CompileError, CoroutineKind, Register, Source};
use builder::{Builder, Label};
use control::Enclosing;
use registers::Role;
use resource::Resource;

/// Where an expression must leave its value. With `None` it picks a register, which may be a
/// variable's, and may leave temporaries for its caller to release.
type Destination = Option<Register>;

pub(crate) struct Generator<'a> {
    tree: Rc<Tree>,
    source: &'a Rc<Source>,
    options: crate::CompileOptions,
    scopes: &'a Scopes<'a>,
    assigned: Assignments,
    deferred: Vec<FunctionSyntax<'a, 'a>>,
    scope: ScopeId,
    code: Builder<'a>,
    frame: Frame<'a>,
    /// The first limit that was passed. The code generated after it is thrown away.
    error: Option<CompileError>,
}

/// The registers that bindings and scopes were given, which hold while their scope is open.
#[derive(Default)]
pub(crate) struct Assignments {
    /// For each binding that has one.
    bindings: Vec<Register>,
    /// For each scope, that of its context, or of the nearest one around it.
    contexts: Vec<Register>,
}

impl Assignments {
    pub fn new(scopes: &Scopes<'_>) -> Assignments {
        Assignments {
            bindings: vec![Register::CALLEE; scopes.bindings.len()],
            contexts: vec![Register::CONTEXT; scopes.scopes.len()],
        }
    }
}

impl<'a> Generator<'a> {
    pub fn new(
        tree: Rc<Tree>,
        input: &'a Input,
        scopes: &'a Scopes<'a>,
        assigned: Assignments,
        deferred: Vec<FunctionSyntax<'a, 'a>>,
    ) -> Self {
        Generator {
            tree,
            source: &input.source,
            options: input.options,
            scopes,
            assigned,
            deferred,
            scope: ScopeId(0),
            code: Builder::default(),
            frame: Frame::default(),
            error: None,
        }
    }

    pub fn into_progress(self) -> (Assignments, Vec<FunctionSyntax<'a, 'a>>) {
        (self.assigned, self.deferred)
    }
}

/// The state of the function that is being generated.
#[derive(Default)]
struct Frame<'a> {
    registers: Vec<Role>,
    register_count: u16,
    /// The statements around the current one that a jump may target or must pass through.
    enclosing: Vec<Enclosing<'a>>,
    /// Where the current optional chain goes when it meets `null` or `undefined`.
    chain_exit: Option<Label>,
    /// Holds a script's completion value, in the statements that can decide it.
    completion: Option<Register>,
    /// Has the context that the closure captured, where [`Register::CONTEXT`] may not.
    captured_context: Option<Register>,
    coroutine: Option<CoroutineKind>,
    suspensions: Vec<Suspension>,
    /// In a derived constructor: where `return` jumps, and the register for its value.
    epilogue: Option<(Label, Register)>,
    /// What the `using` declarations of the open scopes hold.
    resources: Vec<Resource>,
}
