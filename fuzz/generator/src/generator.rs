//! The state of a program that is being built. The productions are its methods, in `grammar/`.

use std::collections::BTreeMap;

use birdstrike_syntax::ast::{Expr, Key, Stmt, Token, name};

use crate::choices::Choices;
use crate::dialect::{Dialect, Part};
use crate::scopes::{Scopes, Variable};
use crate::signatures::Signature;
use crate::swarm::{Swarm, Topic};
use crate::types::{KEYS, Ty};

/// About how many operations one call of a function may take.
const MAX_COST: usize = 500;

/// What a campaign asks of every program that it has generated.
#[derive(Clone, Copy, Debug, Default)]
pub struct Recipe {
    /// No argument, field, global or element gets a value of a new type on purpose.
    pub without_widening: bool,
    /// Nothing changes a shape, prototype, callee or constant on purpose.
    pub without_churn: bool,
    /// A mutation does not know what a run of its parent saw.
    pub without_profile: bool,
    /// More programs test syntax, scopes and regular expressions. They need few compilations, which
    /// cost most in another engine's shell.
    pub favours_front_end: bool,
    pub dialect: Dialect,
}

/// What is allowed in the function whose body is being built.
#[derive(Clone, Default)]
pub struct Frame {
    pub is_strict: bool,
    pub may_await: bool,
    pub may_yield: bool,
    pub may_return: bool,
    /// What it returns. A subject has `None`, and returns its locals.
    pub result: Option<Ty>,
    pub this: Option<Ty>,
    pub has_arguments: bool,
    /// The key of the method that this is, if it has a `super`.
    pub method: Option<&'static str>,
    /// Whether `super` is known to lead to the program's own methods.
    pub has_parent: bool,
    pub has_private_names: bool,
    /// It may use the keys, and call the functions, up to this rank.
    pub rank: usize,
    /// Expressions have no operations, so they neither throw nor run the program's code.
    pub is_constant: bool,
    /// Whether its blocks add what they observe to [`LOG`](crate::prelude::LOG).
    pub keeps_log: bool,
    /// The `break` and `continue` statements that have a target.
    pub jumps: Vec<Stmt>,
}

/// Something that optimized code for a subject is likely to rely on, and so worth changing.
#[derive(Clone)]
pub enum Assumption {
    Global(String),
    Property(Expr, Key),
    Elements(Expr, Ty),
    /// A holder and a key.
    Builtin(Expr, Key),
    Iteration,
}

/// What has been learned while building one section.
#[derive(Default)]
pub struct Section {
    pub assumptions: Vec<Assumption>,
    /// Whether a call of the subject may reach `$tick`.
    pub ticks: bool,
    /// The numbers that its text compares with.
    pub constants: Vec<f64>,
    /// Strings that its regular expressions match, or that it has used.
    pub texts: Vec<Vec<u16>>,
    /// The builtins that it comes back to.
    pub builtins: Vec<&'static Signature>,
    /// The parameter that was read last.
    pub last_input: String,
    /// The keys that it comes back to.
    pub keys: Vec<&'static str>,
}

pub struct Generator {
    pub choose: Choices,
    pub recipe: Recipe,
    pub swarm: Swarm,
    pub scopes: Scopes,
    pub frame: Frame,
    pub section: Section,
    /// Whether the whole program is strict code.
    pub is_strict: bool,
    /// Whether it has coroutines whose steps are worth timing against a clock of jobs.
    pub has_jobs: bool,
    /// The declarations of globals, which are made when an operation first needs one.
    pub world: Vec<Stmt>,
    /// The statements so far of the innermost block.
    pub out: Vec<Stmt>,
    /// How many operations are around this expression.
    pub depth: usize,
    /// How many blocks, functions and literals are around this place.
    pub nesting: usize,
    /// How often this place runs in one call, at most.
    pub trips: usize,
    /// The functions among the first so many globals are not to be called.
    pub hidden_callees: usize,
    pub cost: usize,
    /// Keeps a mutation's names apart from those that the program has.
    pub first_number: usize,
    counters: BTreeMap<&'static str, usize>,
}

impl Generator {
    pub fn new(input: &[u8], recipe: Recipe) -> Generator {
        let mut choose = Choices::new(input);
        Generator {
            swarm: Swarm::draw(&mut choose, recipe.dialect),
            choose,
            recipe,
            scopes: Scopes::new(),
            frame: Frame { rank: KEYS.len(), ..Frame::default() },
            section: Section::default(),
            is_strict: false,
            has_jobs: false,
            world: Vec::new(),
            out: Vec::new(),
            depth: 0,
            nesting: 0,
            trips: 1,
            hidden_callees: 0,
            cost: 0,
            first_number: 0,
            counters: BTreeMap::new(),
        }
    }

    pub fn script_frame(&self) -> Frame {
        Frame { is_strict: self.is_strict, rank: KEYS.len(), ..Frame::default() }
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        self.choose.pick(options)
    }

    pub fn percent(&mut self, chance: usize) -> bool {
        self.choose.percent(chance)
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.choose.below(bound)
    }

    /// As many of something as one of `counts` says.
    pub fn several<T>(&mut self, counts: &[usize], mut make: impl FnMut(&mut Self) -> T) -> Vec<T> {
        (0..self.pick(counts)).map(|_| make(self)).collect()
    }

    pub fn is_on(&self, topic: Topic) -> bool {
        self.swarm.emphasis(topic) > 0
    }

    /// True at this rate if the topic is on.
    pub fn wants(&mut self, topic: Topic, chance: usize) -> bool {
        self.percent(chance) && self.is_on(topic)
    }

    pub fn has(&self, part: Part) -> bool {
        self.recipe.dialect.has(part)
    }

    pub fn has_edition(&self, year: u16) -> bool {
        self.recipe.dialect.has_edition(year)
    }

    pub fn has_type(&self, ty: Ty) -> bool {
        ty.part().is_none_or(|part| self.has(part))
    }

    /// `let` or `const`, or `var` in their place for an engine without them.
    pub fn lexical(&self, keyword: Token) -> Token {
        if self.has_edition(2015) { keyword } else { "var" }
    }

    pub fn well_known(&self, symbol: &str) -> Option<Key> {
        self.has(Part::Symbols).then(|| name("Symbol").dot(symbol).into())
    }

    pub fn fresh_name(&mut self, prefix: &'static str) -> String {
        let counter = self.counters.entry(prefix).or_insert(self.first_number);
        *counter += 1;
        format!("{prefix}{}", *counter - 1)
    }

    pub fn restart_local_names(&mut self) {
        self.counters.retain(|prefix, _| !matches!(*prefix, "v" | "i" | "q" | "l"));
    }

    pub fn emit(&mut self, statement: impl Into<Stmt>) {
        self.out.push(statement.into());
    }

    /// The statements that `build` emits.
    pub fn collect(&mut self, build: impl FnOnce(&mut Self)) -> Vec<Stmt> {
        let outer = std::mem::take(&mut self.out);
        build(self);
        std::mem::replace(&mut self.out, outer)
    }

    pub fn nested<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        self.nesting += 1;
        let built = build(self);
        self.nesting -= 1;
        built
    }

    pub fn in_frame<T>(&mut self, frame: Frame, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.frame, frame);
        let built = build(self);
        self.frame = outer;
        built
    }

    /// Builds something out of constants alone.
    pub fn constantly<T>(&mut self, build: impl FnOnce(&mut Self) -> T) -> T {
        self.in_frame(Frame { is_constant: true, ..self.frame.clone() }, build)
    }

    /// Builds what runs up to `trips` times.
    pub fn repeated<T>(&mut self, trips: usize, build: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.trips;
        self.trips *= trips.max(1);
        let built = build(self);
        self.trips = outer;
        built
    }

    pub fn spend(&mut self, operations: usize) {
        self.cost += operations * self.trips;
    }

    pub fn can_afford(&self, operations: usize) -> bool {
        self.cost + operations * self.trips <= MAX_COST
    }

    pub fn assume(&mut self, assumption: Assumption) {
        self.section.assumptions.push(assumption);
    }

    /// One of the visible variables that `accept` takes, and more likely a new one than an old one.
    pub fn variable(&mut self, accept: impl Fn(&Variable) -> bool) -> Option<Variable> {
        let is_hidden =
            |position, it: &Variable| position < self.hidden_callees && it.ty.is_callee();
        let is_usable = |(position, it): &(usize, &Variable)| {
            it.rank <= self.frame.rank && accept(it) && !is_hidden(*position, it)
        };
        let all =
            Vec::from_iter(self.scopes.visible().enumerate().filter(is_usable).map(|it| it.1));
        let oldest = if self.choose.percent(35) { all.len().saturating_sub(2) } else { 0 };
        let chosen = self.choose.pick_if_any(&all[oldest..])?.clone();
        self.note_use(&chosen);
        Some(chosen)
    }

    pub fn note_use(&mut self, variable: &Variable) {
        self.scopes.mark_used(&variable.name);
        if variable.is_input() {
            self.section.last_input.clone_from(&variable.name);
        }
        if self.scopes.globals().iter().any(|it| it.name == variable.name) {
            self.assume(Assumption::Global(variable.name.clone()));
        }
    }
}
