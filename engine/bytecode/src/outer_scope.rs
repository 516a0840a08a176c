//! What compiled code remembers of its scopes, so that a direct `eval` can be compiled inside them.

use std::rc::Rc;

/// A scope around a direct `eval`.
#[derive(Debug)]
pub struct OuterScope {
    pub(crate) parent: Option<Rc<OuterScope>>,
    pub(crate) kind: ScopeKind,
    pub(crate) strict: bool,
    pub(crate) only_parameters: bool,
    pub(crate) context_size: u32,
    pub(crate) bindings: Vec<OuterBinding>,
}

#[derive(Debug)]
pub(crate) struct OuterBinding {
    pub(crate) name: Box<str>,
    pub(crate) kind: BindingKind,
    pub(crate) slot: Option<u32>,
    pub(crate) cell: Option<u32>,
    pub(crate) may_be_hole: bool,
    pub(crate) is_object: bool,
}

impl OuterScope {
    pub(crate) fn is_strict(&self) -> bool {
        self.strict
    }

    /// This scope and those around it.
    pub(crate) fn outwards(&self) -> impl Iterator<Item = &OuterScope> {
        std::iter::successors(Some(self), |it| it.parent.as_deref())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum ScopeKind {
    /// The top level of a script, a module or an `eval`.
    Program,
    /// The parameters of a function, and unless it has a `Body` scope, its declarations.
    Function,
    /// The declarations of a function with expressions in its parameters, which must not see them.
    Body,
    /// A block, a `switch`, the head of a loop, the parameter of a `catch`, a class, or an object
    /// literal with methods.
    Block,
    With,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BindingKind {
    /// A `var`, or a function declared at the top of a function.
    Var,
    /// A `let`, a class, or a function declared in a block.
    Let,
    Const,
    /// A `catch` parameter that is just a name, which a `var` may repeat.
    Caught,
    Import,
    /// The index is that of the last parameter with the name.
    Parameter(usize),
    /// A name in a parameter's pattern, or a rest parameter.
    PartOfParameter,
    Arguments,
    /// The name of a function expression, inside itself.
    Callee,
    This,
    /// The `this` that `super()` initializes.
    DerivedThis,
    NewTarget,
    /// Starts with the value of the binding that it copies, and keeps it.
    Copy,
    /// Holds a private name.
    PrivateField,
    /// Holds the private name that marks the class's instances. The next binding holds the method.
    PrivateMethod,
    /// Likewise. The next two bindings hold the getter and the setter.
    PrivateAccessor,
    /// Has no name, and no place unless it is captured.
    Hidden,
    /// Hides a name that the code may not use.
    Forbidden,
}
