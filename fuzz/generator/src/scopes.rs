//! The names that are in scope, and which declarations would be early errors.

use std::rc::Rc;

use birdstrike_syntax::ast::{Expr, name};

use crate::types::Ty;

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub ty: Ty,
    pub is_assignable: bool,
    /// A global that was made by a store, and so can be deleted or redefined.
    pub is_configurable: bool,
    pub is_used: bool,
    /// Its last value has to be observed, whatever has used an earlier one.
    pub is_assigned: bool,
    /// It may hold several strings joined, so storing it could make them grow without bound.
    pub may_be_joined: bool,
    /// It counts a loop's iterations from near zero, so it is a safe index for a store.
    pub is_small: bool,
    /// Of a function: it uses only keys below this rank.
    pub rank: usize,
    /// Of a function: about how many operations a call takes.
    pub cost: usize,
    /// Of a number: what it holds in some of the calls to come.
    pub samples: Option<Rc<[f64]>>,
    /// Of a global: what it starts as.
    pub literal: Option<Expr>,
}

impl Variable {
    pub fn new(name: &str, ty: Ty) -> Variable {
        Variable {
            name: name.to_owned(),
            ty,
            is_assignable: false,
            is_configurable: false,
            is_used: false,
            is_assigned: false,
            may_be_joined: false,
            is_small: false,
            rank: 0,
            cost: 0,
            samples: None,
            literal: None,
        }
    }

    pub fn assignable(self) -> Variable {
        Variable { is_assignable: true, ..self }
    }

    /// Keeps it from being observed just because nothing reads it.
    pub fn used(self) -> Variable {
        Variable { is_used: true, ..self }
    }

    /// Whether it is a subject's parameter.
    pub fn is_input(&self) -> bool {
        matches!(&self.name[..], "x" | "y" | "z")
    }

    /// False for an accumulator that still has the constant that it started with.
    pub fn varies(&self) -> bool {
        self.is_assigned || !matches!(&self.name[..], "n" | "d")
    }

    pub fn read(&self) -> Expr {
        name(&self.name)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binding {
    Lexical,
    Var,
    /// Of a function or a `catch`. A `var` may share its name, and a lexical declaration may not.
    Parameter,
}

#[derive(Default)]
pub struct Scope {
    pub is_function: bool,
    pub variables: Vec<Variable>,
    /// Operations that were built here, and can be built again.
    pub recent: Vec<(Expr, Ty)>,
    lexical: Vec<String>,
    /// The parameters, and each `var` that is declared here or hoisted through here.
    hoisted: Vec<String>,
}

/// The script's scope, and those inside it that are open.
pub struct Scopes(Vec<Scope>);

impl Scopes {
    pub fn new() -> Scopes {
        Scopes(vec![Scope { is_function: true, ..Scope::default() }])
    }

    pub fn open_block(&mut self) {
        self.0.push(Scope::default());
    }

    pub fn open_function(&mut self) {
        self.0.push(Scope { is_function: true, ..Scope::default() });
    }

    pub fn close(&mut self) {
        self.0.pop();
    }

    /// Closes all but the script's scope, until [`Scopes::resume`] gets the result.
    pub fn suspend(&mut self) -> Vec<Scope> {
        self.0.split_off(1)
    }

    pub fn resume(&mut self, suspended: Vec<Scope>) {
        self.0.extend(suspended);
    }

    pub fn innermost(&mut self) -> &mut Scope {
        self.0.last_mut().expect("the script's scope is never closed")
    }

    pub fn globals(&self) -> &[Variable] {
        &self.0[0].variables
    }

    /// The scopes of the innermost function.
    fn local(&self) -> &[Scope] {
        &self.0[self.function_start()..]
    }

    fn function_start(&self) -> usize {
        self.0.iter().rposition(|scope| scope.is_function).unwrap_or(0)
    }

    pub fn locals(&self) -> impl Iterator<Item = &Variable> {
        self.local().iter().flat_map(|scope| &scope.variables)
    }

    pub fn recent(&self) -> impl Iterator<Item = &(Expr, Ty)> {
        self.local().iter().flat_map(|scope| &scope.recent)
    }

    /// From the oldest to the newest. Some may be shadowed, which is meant.
    pub fn visible(&self) -> impl Iterator<Item = &Variable> {
        self.0.iter().flat_map(|scope| &scope.variables)
    }

    pub fn find(&self, name: &str) -> Option<&Variable> {
        self.visible().filter(|variable| variable.name == name).last()
    }

    pub fn mark_used(&mut self, name: &str) {
        let all = self.0.iter_mut().flat_map(|scope| &mut scope.variables);
        all.filter(|variable| variable.name == name).for_each(|it| it.is_used = true);
    }

    pub fn mark_assigned(&mut self, name: &str) {
        let all = self.0.iter_mut().flat_map(|scope| &mut scope.variables);
        all.filter(|variable| variable.name == name).for_each(|it| it.is_assigned = true);
    }

    pub fn allows(&self, name: &str, binding: Binding) -> bool {
        let has = |names: &[String]| names.iter().any(|it| it == name);
        let innermost = &self.0[self.0.len() - 1];
        match binding {
            Binding::Var => !self.local().iter().any(|scope| has(&scope.lexical)),
            _ => !has(&innermost.lexical) && !has(&innermost.hoisted),
        }
    }

    /// Takes the name, without making it a variable that other code would use.
    pub fn reserve(&mut self, name: &str, binding: Binding) {
        match binding {
            Binding::Lexical => self.innermost().lexical.push(name.to_owned()),
            Binding::Parameter => self.innermost().hoisted.push(name.to_owned()),
            Binding::Var => {
                let start = self.function_start();
                self.0[start..].iter_mut().for_each(|scope| scope.hoisted.push(name.to_owned()));
            }
        }
    }

    pub fn add(&mut self, variable: Variable) {
        self.innermost().variables.push(variable);
    }
}
