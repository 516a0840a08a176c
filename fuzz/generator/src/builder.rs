//! The program so far: its text, the variables in scope, and the budgets that bound it.

use crate::choices::Choices;
use crate::churn::Assumption;
use crate::expr::{Expr, Text, Ty};
use crate::features::{Feature, Features, Recipe};
use crate::themes::coroutines::Coroutine;

/// Roughly how many operations one call of a function may execute.
const COST_LIMIT: usize = 300;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Constant,
    Mutable,
    /// A loop counter that stays small enough to index a store. Only its loop assigns it.
    Index,
}

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub ty: Ty,
    pub role: Role,
    /// The bound on every value that it is ever given.
    pub text: Text,
    pub is_global: bool,
}

impl Variable {
    pub fn read(&self) -> Expr {
        atom!("{}", self.name).with_text(self.text)
    }
}

/// A function under test, which returns an array of its results.
#[derive(Clone)]
pub struct Subject {
    pub name: String,
    pub coroutine: Option<Coroutine>,
    pub parameters: Vec<Ty>,
    /// How often the body names each parameter.
    pub uses: Vec<usize>,
    /// The arithmetic operators in the body. One that takes the parameters as they are is repeated.
    pub operators: Vec<&'static str>,
    pub cost: usize,
    pub assumptions: Vec<Assumption>,
    /// Whether a call may reach `tick`, and so run churn under its own frame.
    pub ticks: bool,
    /// A loop makes it hot in its first call already.
    pub has_loop: bool,
    /// Whether its first call is long enough for on-stack replacement.
    pub has_hot_loop: bool,
    /// It does little but access properties, so its round is mostly churn.
    pub is_lookup: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Body {
    Script,
    Subject,
    /// Returns a number, and may call the helpers before it.
    Helper,
    /// A method, constructor or closure. It calls nothing, so no churn can make it recursive.
    Leaf,
}

/// What is known about the function being written.
pub struct Frame {
    pub body: Body,
    pub coroutine: Option<Coroutine>,
    pub is_strict: bool,
    /// How often the current statement may run in one call.
    pub repeats: usize,
    pub cost: usize,
    /// The enclosing loops, each with its label if it has one.
    pub loops: Vec<Option<String>>,
    pub nesting: usize,
}

impl Frame {
    fn new(body: Body, is_strict: bool) -> Self {
        Frame {
            body,
            coroutine: None,
            is_strict,
            repeats: 1,
            cost: 0,
            loops: Vec::new(),
            nesting: 0,
        }
    }
}

pub struct Builder<'a> {
    pub choose: Choices<'a>,
    pub features: Features,
    pub variables: Vec<Variable>,
    pub subjects: Vec<Subject>,
    /// What the code written since the last subject gave the optimizer reason to assume.
    pub assumptions: Vec<Assumption>,
    /// Functions that make another closure like one of the helpers.
    pub sibling_factories: Vec<String>,
    pub frame: Frame,
    /// The cost of the dearest helper, which bounds any call through a function value.
    pub helper_cost: usize,
    /// How many more levels the current expression may have.
    pub depth: usize,
    next_name: usize,
    indent: usize,
    source: String,
}

impl<'a> Builder<'a> {
    pub fn new(input: &'a [u8], recipe: Recipe) -> Self {
        let mut choices = Choices::new(input);
        Builder {
            features: Features::draw(&mut choices, recipe),
            choose: choices,
            variables: Vec::new(),
            subjects: Vec::new(),
            assumptions: Vec::new(),
            sibling_factories: Vec::new(),
            frame: Frame::new(Body::Script, false),
            helper_cost: 5,
            depth: 2,
            next_name: 0,
            indent: 0,
            source: String::new(),
        }
    }

    /// The program, and how many input bytes it left unread.
    pub fn finish(self) -> (String, usize) {
        (self.source, self.choose.unread())
    }

    pub fn has(&self, feature: Feature) -> bool {
        self.features.emphasis(feature) > 0
    }

    /// Appends lines, indented by their braces.
    pub fn write(&mut self, lines: &str) {
        for line in lines.split('\n').map(str::trim) {
            self.indent -= usize::from(line.starts_with('}') || line == "];");
            self.source.extend(std::iter::repeat_n("  ", self.indent));
            self.source.push_str(line);
            self.source.push('\n');
            self.indent += usize::from(line.ends_with(['{', '[']));
        }
    }

    pub fn written(&self) -> &str {
        &self.source
    }

    /// Continues the last line.
    pub fn append(&mut self, text: &str) {
        self.source.insert_str(self.source.len() - 1, text);
    }

    pub fn fresh(&mut self, prefix: &str) -> String {
        self.next_name += 1;
        format!("{prefix}{}", self.next_name - 1)
    }

    /// Each function starts again, so that a change to one renames nothing in the next.
    pub fn start_names_at(&mut self, number: usize) {
        self.next_name = number;
    }

    pub fn declare(&mut self, name: &str, ty: Ty, role: Role, text: Text) {
        self.variables.push(Variable { name: name.to_owned(), ty, role, text, is_global: false });
    }

    pub fn declare_global(&mut self, name: &str, ty: Ty, role: Role) {
        self.variables.push(Variable {
            name: name.to_owned(),
            ty,
            role,
            text: Text::Bounded,
            is_global: true,
        });
    }

    /// Picks a variable in scope, preferring locals.
    pub fn variable(&mut self, accept: impl Fn(&Variable) -> bool) -> Option<Variable> {
        let candidates: Vec<_> =
            self.variables.iter().filter(|variable| accept(variable)).collect();
        if candidates.is_empty() {
            return None;
        }
        let variable =
            (*self.choose.weighted(&candidates, |v| if v.is_global { 1 } else { 4 })).clone();
        if variable.is_global {
            self.assumptions.push(Assumption::Global(variable.clone()));
        }
        Some(variable)
    }

    pub fn scoped<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.variables.len();
        self.frame.nesting += 1;
        let result = build(self);
        self.frame.nesting -= 1;
        self.variables.truncate(outer);
        result
    }

    /// Builds the inside of a function and returns its cost.
    pub fn function(&mut self, body: Body, build: impl FnOnce(&mut Self)) -> usize {
        let inner = Frame::new(body, self.frame.is_strict);
        let outer = std::mem::replace(&mut self.frame, inner);
        self.scoped(build);
        std::mem::replace(&mut self.frame, outer).cost
    }

    /// Runs `build` until it writes nothing that the engine lacks.
    pub fn in_dialect(&mut self, mut build: impl FnMut(&mut Self)) {
        let dialect = self.features.recipe.dialect;
        if dialect.is_whole() {
            return build(self);
        }
        let (start, cost, helper_cost) = (self.source.len(), self.frame.cost, self.helper_cost);
        let lists = (
            self.variables.clone(),
            self.subjects.clone(),
            self.assumptions.clone(),
            self.sibling_factories.clone(),
        );
        loop {
            build(self);
            if dialect.accepts(&self.source[start..]) {
                return;
            }
            self.source.truncate(start);
            (self.frame.cost, self.helper_cost) = (cost, helper_cost);
            (self.variables, self.subjects, self.assumptions, self.sibling_factories) =
                lists.clone();
        }
    }

    /// Books `cost` operations at the current statement, unless the function would get too dear.
    pub fn afford(&mut self, cost: usize) -> Option<()> {
        let total = self.frame.cost + cost * self.frame.repeats;
        (total <= COST_LIMIT).then(|| self.frame.cost = total)
    }
}
