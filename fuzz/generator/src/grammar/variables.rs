//! Declaring, reading, assigning and observing variables.

use birdstrike_syntax::ast::{Expr, Key, Stmt, Token, name, number, prefix, string};

use crate::generator::{Frame, Generator};
use crate::prelude::{LOG, checkpoint, guarded, observe, observe_log};
use crate::samples;
use crate::scopes::{Binding, Variable};
use crate::swarm::Topic;
use crate::types::Ty;

/// An operation on one of these uses it up, so a global of such a type would not last.
const FLEETING: &[Ty] =
    &[Ty::Iterator, Ty::Generator, Ty::AsyncGenerator, Ty::Iterable, Ty::Promise];

impl Generator {
    /// A variable or a constant.
    pub fn leaf(&mut self, ty: Ty) -> Expr {
        if ty.has_identity() {
            return self.live_value(ty);
        }
        if self.frame.is_constant || self.percent(15) {
            return self.fresh(ty);
        }
        if ty.is_number() && self.percent(3) {
            return self.global(ty).read();
        }

        if ty.is_number() && self.percent(self.swarm.bounded_rate) {
            return self.number_variable(ty);
        }
        // A parameter that was made for this role beats a number that would do.
        let exact =
            if self.percent(60) { self.variable(|it| it.ty == ty && it.varies()) } else { None };
        let variable = exact.or_else(|| self.variable(|it| it.ty.fits(ty)));
        match variable {
            Some(variable) => variable.read(),
            // An operation on constants alone would be folded.
            None if matches!(ty, Ty::Str | Ty::Big) && self.percent(70) => self.global(ty).read(),
            None => self.fresh(ty),
        }
    }

    /// One of the few objects of this type, or a new global if there are too few.
    fn live_value(&mut self, ty: Ty) -> Expr {
        if let Some(this) = self.frame.this
            && this.fits(ty)
            && !self.frame.is_constant
            && self.percent(70)
        {
            return name("this");
        }
        let count = self.scopes.visible().filter(|it| it.ty.fits(ty)).count();
        let is_fleeting = FLEETING.contains(&ty);
        let new_rate = if is_fleeting { 55 } else { [100, 18, 6, 0][count.min(3)] };
        if (!self.percent(new_rate) || !self.may_nest())
            && let Some(variable) = self.variable(|it| it.ty.fits(ty))
        {
            self.spend(variable.cost);
            return variable.read();
        }
        if is_fleeting { self.fresh(ty) } else { self.global(ty).read() }
    }

    /// Declares a new global, ahead of the code that is being built.
    pub fn global(&mut self, ty: Ty) -> Variable {
        let suspended = self.scopes.suspend();
        let counts = (self.depth, self.trips, self.cost);
        (self.depth, self.trips, self.cost) = (0, 1, 0);
        let frame = Frame { rank: self.frame.rank, is_constant: true, ..self.script_frame() };
        let mut variable = self.in_frame(frame, |g| g.declare_global(ty));
        if ty.is_callee() {
            (variable.rank, variable.cost) = (self.frame.rank, self.cost);
        }
        (self.depth, self.trips, self.cost) = counts;
        self.scopes.add(variable.clone());
        self.scopes.resume(suspended);
        self.note_use(&variable);
        self.spend(variable.cost);
        variable
    }

    fn declare_global(&mut self, ty: Ty) -> Variable {
        let id = self.fresh_name(match ty {
            Ty::Class => "C",
            Ty::Func | Ty::Factory => "h",
            Ty::Arr => "a",
            Ty::Typed | Ty::Bytes => "t",
            _ if ty.has_identity() => "o",
            _ => "g",
        });
        let mut variable = Variable::new(&id, ty);
        if ty == Ty::Class {
            let declaration = self.class_declaration(&id);
            self.world.extend(declaration);
            return variable;
        }
        let keyword = self.pick(&["var", "var", "let", "let", "const"]);
        let (keyword, value) = (self.lexical(keyword), self.fresh(ty));
        let may_throw = matches!(value, Expr::Call(..))
            || matches!(ty, Ty::Buffer | Ty::SharedBuffer)
            || matches!(value, Expr::New(..) if ty != Ty::Typed);
        variable.literal = Some(value.clone());
        // Before `globalThis`, a module could not name the global object.
        if keyword == "var" && !may_throw && self.has_edition(2020) && self.percent(35) {
            self.world.push(name("$global").dot(&id).assign(value).into());
            return Variable { is_assignable: true, is_configurable: true, ..variable };
        }
        self.world.push(match value {
            Expr::Function(mut function) if !function.is_arrow && keyword == "var" => {
                function.name = Some(id);
                Stmt::Function(*function)
            }
            _ if may_throw => guarded(vec![Stmt::declare("var", variable.read(), value)]),
            _ => Stmt::declare(keyword, variable.read(), value),
        });
        Variable { is_assignable: keyword != "const" || may_throw, ..variable }
    }

    /// Declares a new local with this value.
    pub fn bind(&mut self, value: Expr, ty: Ty) -> Variable {
        let keyword = self.pick(&["const", "const", "const", "let", "let", "var"]);
        self.bind_with(keyword, value, ty)
    }

    pub fn bind_with(&mut self, keyword: Token, value: Expr, ty: Ty) -> Variable {
        let keyword = self.lexical(keyword);
        let mut variable = self.new_local(keyword, ty);
        variable.may_be_joined = self.may_be_joined(&value);
        variable.samples = ty.is_number().then(|| samples::of(&value, &self.scopes));
        if matches!(ty, Ty::Func | Ty::Class) {
            (variable.rank, variable.cost) = (self.frame.rank, 12);
        }
        self.emit(Stmt::declare(keyword, variable.read(), value));
        self.scopes.add(variable.clone());
        variable
    }

    /// Takes a name. The variable is not visible until it is added to the scope.
    pub fn new_local(&mut self, keyword: Token, ty: Ty) -> Variable {
        let binding = if keyword == "var" { Binding::Var } else { Binding::Lexical };
        let shadowed = self.pick(&["x", "y", "z"]);
        let shadows = self.wants(Topic::Scopes, 15)
            && self.scopes.find(shadowed).is_some_and(|it| it.ty == ty && ty.is_number())
            && self.scopes.allows(shadowed, binding);
        let id = if shadows { shadowed.to_owned() } else { self.fresh_name("v") };
        self.scopes.reserve(&id, binding);
        Variable { is_assignable: keyword != "const", ..Variable::new(&id, ty) }
    }

    pub fn binding(&mut self) -> Option<()> {
        let (value, ty) = self.operation(None)?;
        self.bind(value, ty);
        Some(())
    }

    /// An operation whose result nothing uses, but whose checks and effects have to stay.
    pub fn discarded(&mut self) -> Option<()> {
        let (value, _) = self.operation(None).filter(|(_, ty)| *ty != Ty::Promise)?;
        match self.below(8) {
            0 => self.emit(prefix("void", value)),
            1 if self.is_on(Topic::Scopes) => {
                self.out.extend([value.into(), Stmt::Empty, Stmt::Debugger])
            }
            _ => self.emit(value),
        }
        Some(())
    }

    pub fn assignable(&mut self, ty: Ty) -> Option<Expr> {
        let variable = self.variable(|it| it.is_assignable && it.ty.fits(ty))?;
        self.scopes.mark_assigned(&variable.name);
        Some(variable.read())
    }

    pub fn assignment(&mut self) -> Option<()> {
        let assignment = if self.percent(80) {
            let ty = self.pick(&[Ty::Int, Ty::Num]);
            let place = self.assignable(ty)?;
            self.store(place, ty)
        } else {
            let is_plain = |it: &Variable| !it.ty.is_callee();
            let variable = self.variable(|it| it.is_assignable && is_plain(it))?;
            self.scopes.mark_assigned(&variable.name);
            self.store(variable.read(), variable.ty)
        };
        self.emit(assignment);
        Some(())
    }

    /// Some kind of assignment to a place that holds a `ty`.
    pub fn store(&mut self, place: Expr, ty: Ty) -> Expr {
        let operator = self.pick(&["++", "++", "--"]);
        match self.below(16) {
            0 if ty.is_number() => prefix(operator, place),
            1 if ty.is_number() => place.postfix(operator),
            2..=4 if ty.is_number() => {
                let addend = self.expr(ty);
                let is_safe = is_never_text(&addend) || self.is_fixed(&addend);
                place.update("+=", if is_safe { addend } else { prefix("+", addend) })
            }
            5 | 6 if ty.is_number() => {
                let operators =
                    ["-=", "-=", "*=", "/=", "%=", "|=", "&=", "^=", "<<=", ">>=", ">>>="];
                place.update(self.pick(&operators), self.expr(ty))
            }
            7 if self.has_edition(2021) && self.percent(40) => {
                place.update(self.pick(&["&&=", "||=", "??="]), self.storable(ty))
            }
            8 | 9 if ty.is_number() => place.assign(self.literal(ty)),
            10 if !self.recipe.without_widening && self.percent(30) => {
                let other = if ty == Ty::Int { Ty::Num } else { ty };
                place.assign(self.storable(other))
            }
            _ => place.assign(self.storable(ty)),
        }
    }

    /// Whether this is a variable that nothing in the function makes longer.
    fn is_fixed(&self, value: &Expr) -> bool {
        let is_fixed = |it: &Variable| it.is_small || it.is_input() && !it.is_assignable;
        matches!(value, Expr::Name(id) if self.scopes.find(id).is_some_and(is_fixed))
    }

    /// A value that can be stored again and again, and not grow without bound, even where widening
    /// has turned numbers into strings.
    pub fn storable(&mut self, ty: Ty) -> Expr {
        let value = self.expr(ty);
        let is_simple = matches!(value, Expr::Numeral(_) | Expr::Array(_));
        match ty {
            Ty::Big if !is_simple => name("BigInt").method("asIntN", [number(130), value]),
            _ if !self.may_be_joined(&value) => value,
            Ty::Int => value.op("|", number(0)),
            Ty::Num => prefix("+", value),
            Ty::Arr => value.method("slice", [number(0), number(9)]),
            Ty::Str | Ty::Any => string("").op("+", value).method("slice", [number(-20)]),
            _ => value,
        }
    }

    fn may_be_joined(&self, value: &Expr) -> bool {
        let any = |parts: &[&Expr]| parts.iter().any(|part| self.may_be_joined(part));
        match value {
            _ if is_never_text(value) => false,
            Expr::Name(id) => self.scopes.find(id).is_some_and(|it| it.may_be_joined),
            Expr::Binary(left, "+", right) if !is_never_text(left) && !is_never_text(right) => true,
            Expr::Binary(left, _, right) | Expr::Assign(left, _, right) => any(&[left, right]),
            Expr::Conditional(parts) => any(&[&parts[1], &parts[2]]),
            Expr::Sequence(items) => items.last().is_some_and(|last| any(&[last])),
            Expr::Prefix(_, inner) | Expr::Chain(inner) => any(&[inner]),
            Expr::Array(items) => {
                items.iter().any(|it| matches!(it, Expr::Spread(_)) || any(&[it]))
            }
            // The program's own functions return what is storable.
            Expr::Call(callee, _) => {
                matches!(&**callee, Expr::Member(_, key) if *key != Key::from("m"))
            }
            Expr::Template { .. } => true,
            _ => false,
        }
    }

    /// What shows a variable's value. An object that may have been optimized away is often looked
    /// at from outside only, as it would otherwise have to exist.
    pub fn views_of(&mut self, variable: &Variable) -> Vec<Expr> {
        match variable.ty {
            Ty::Obj | Ty::Instance if self.frame.rank > 1 && self.wants(Topic::Allocation, 70) => {
                vec![variable.read().dot("a"), variable.read().dot("b")]
            }
            Ty::Func if variable.rank <= self.frame.rank => {
                vec![variable.read().call([number(2), number(3)])]
            }
            _ => vec![variable.read()],
        }
    }

    pub fn observe_unused(&mut self) {
        let mut unused = self.scopes.innermost().variables.clone();
        unused.retain(|it| !it.is_used || it.is_assigned && !it.name.starts_with('q'));
        let mut values = Vec::from_iter(unused.iter().flat_map(|it| self.views_of(it)));
        if values.is_empty() {
            return;
        }
        // A call would make an optimizer forget what it knows of the heap. A new array does not.
        if self.frame.keeps_log {
            values.insert(0, name(LOG));
            return self.emit(name(LOG).assign(Expr::Array(values)));
        }
        if let [only] = &unused[..]
            && only.ty.is_number()
            && self.percent(45)
            && let Some(sum) = self.variable(|it| it.is_assignable && it.name == "d")
        {
            self.scopes.mark_assigned(&sum.name);
            return self.emit(sum.read().update("-=", values.remove(0)));
        }
        self.emit(observe(values));
    }

    /// The locals that a subject returns. One that is returned is needed in full, so of those that
    /// something else uses, most are left out.
    pub fn results(&mut self) -> Expr {
        let locals = Vec::from_iter(self.scopes.locals().cloned());
        let mut results = Vec::from_iter(self.frame.keeps_log.then(observe_log));
        for local in locals {
            let is_input = local.is_input() || matches!(&local.name[..], "n" | "d");
            let rate = if is_input {
                10
            } else if local.ty.has_identity() {
                50
            } else {
                20
            };
            if !local.is_used || local.is_assigned || self.percent(rate) {
                results.extend(self.views_of(&local));
            }
        }
        Expr::Array(results)
    }

    pub fn observe_if(&mut self, test: Expr, values: Vec<Expr>) {
        let test = if self.percent(80) { checkpoint().then(test) } else { test };
        self.emit(Stmt::when(test, observe(values)));
    }

    /// Uses values on a path that warming up does not take, so that only a deopt needs them.
    pub fn cold_use(&mut self) -> Option<()> {
        let mut locals = Vec::from_iter(self.scopes.locals().map(Variable::read));
        locals.drain(..locals.len().saturating_sub(4));
        let last = locals.pop()?;
        locals.retain(|_| self.choose.percent(40));
        let test = self.cold_condition();
        self.observe_if(test, locals.into_iter().chain([last]).collect());
        Some(())
    }
}

fn is_never_text(value: &Expr) -> bool {
    match value {
        Expr::Number(_) | Expr::Numeral(_) | Expr::Postfix(..) => true,
        Expr::Prefix(operator, _) => !operator.starts_with(char::is_alphabetic),
        Expr::Binary(left, "+" | "&&" | "||" | "??", right) => {
            is_never_text(left) && is_never_text(right)
        }
        Expr::Binary(..) => true,
        Expr::Conditional(parts) => is_never_text(&parts[1]) && is_never_text(&parts[2]),
        Expr::Call(callee, _) => {
            matches!(&**callee, Expr::Member(holder, _) if **holder == name("Math"))
        }
        _ => false,
    }
}
