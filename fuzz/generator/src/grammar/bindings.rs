//! Which declaration a name refers to, and when: names that collide, `eval` and `with`.

use birdstrike_syntax::ast::{
    Class, Expr, Function, Member, Stmt, array, name, number, prefix, record, string,
};
use birdstrike_syntax::print;

use crate::dialect::Part;
use crate::generator::{Frame, Generator};
use crate::prelude::{guarded, observe};
use crate::scopes::{Binding, Variable};
use crate::types::{KEYS, Ty};

/// Statements that declare, assign and read two or three names in every way there is. Each value is
/// a number of its own, so a read shows which write it has seen. None of the names is ever called.
pub struct Collisions<'g> {
    g: &'g mut Generator,
    /// Collects closures, which read their names when all else has run.
    closures: Expr,
    last_value: i32,
    /// Whether a declaration may be an early error.
    is_lax: bool,
}

impl<'g> Collisions<'g> {
    pub fn new(g: &'g mut Generator, closures: Expr, is_lax: bool) -> Self {
        Collisions { g, closures, last_value: 0, is_lax }
    }

    fn name(&mut self) -> &'static str {
        let id = self.g.pick(&["a", "a", "a", "a", "b", "b", "b", "arguments"]);
        if id == "arguments" && (self.g.frame.is_strict || !self.g.frame.has_arguments) {
            "a"
        } else {
            id
        }
    }

    fn value(&mut self) -> Expr {
        self.last_value += 1;
        match self.g.below(10) {
            0 => prefix("typeof", name(self.name())),
            1 => self.closure().then(number(self.last_value)),
            _ => number(self.last_value),
        }
    }

    fn closure(&mut self) -> Expr {
        let is_arrow = self.g.has_edition(2015) && self.g.percent(50);
        let id = name(self.name());
        let result = if self.g.percent(20) { id.assign(number(-self.last_value - 1)) } else { id };
        let function = Function { is_arrow, ..Function::new(&[], vec![Stmt::Return(result)]) };
        self.closures.clone().method("push", [function.into()])
    }

    /// A name that can be declared here.
    fn declare(&mut self, binding: Binding) -> Option<&'static str> {
        let id = Some(self.name()).filter(|id| self.is_lax || self.g.scopes.allows(id, binding))?;
        self.g.scopes.reserve(id, binding);
        Some(id)
    }

    fn keyword(&mut self) -> (&'static str, Binding) {
        let keyword = self.g.pick(&["var", "var", "let", "let", "const"]);
        let keyword = self.g.lexical(keyword);
        (keyword, if keyword == "var" { Binding::Var } else { Binding::Lexical })
    }

    pub fn statements(&mut self, depth: usize) -> Vec<Stmt> {
        let count = self.g.pick(if depth == 0 { &[3, 4, 5] } else { &[1, 2, 3] });
        self.g.spend(3 * count);
        let mut list = Vec::from_iter((0..count).filter_map(|_| self.statement(depth)));
        list.push(self.read());
        list
    }

    fn block(&mut self, depth: usize) -> Vec<Stmt> {
        self.g.scopes.open_block();
        let body = self.statements(depth + 1);
        self.g.scopes.close();
        body
    }

    fn read(&mut self) -> Stmt {
        guarded(vec![observe([name(self.name())]).into()])
    }

    fn statement(&mut self, depth: usize) -> Option<Stmt> {
        let is_sloppy = !self.g.frame.is_strict;
        Some(match self.g.below(if depth < 3 { 22 - 2 * depth } else { 11 }) {
            0..=2 => {
                let (keyword, binding) = self.keyword();
                let id = name(self.declare(binding)?);
                match self.g.below(6) {
                    0 if keyword != "const" => Stmt::Declare(keyword, vec![id]),
                    1 if self.g.has(Part::Destructuring) => Stmt::declare(
                        keyword,
                        Expr::Object(vec![Member::Bare(id.assign(self.value()))]),
                        record([]),
                    ),
                    _ => Stmt::declare(keyword, id, self.value()),
                }
            }
            3 | 4 => {
                let is_outermost = self.g.scopes.innermost().is_function;
                let binding = if is_outermost { Binding::Var } else { Binding::Lexical };
                let id =
                    (is_outermost || self.g.has_edition(2015)).then(|| self.declare(binding))??;
                // Its length tells it from others of its name.
                let parameters = &["p", "q", "r"][..self.g.below(4)];
                let is_generator = self.g.has(Part::Generators) && self.g.percent(12);
                Stmt::Function(Function {
                    name: Some(id.to_owned()),
                    is_generator,
                    ..Function::new(parameters, Vec::new())
                })
            }
            5 | 6 => guarded(vec![name(self.name()).assign(self.value()).into()]),
            7 => self.closure().into(),
            8 if is_sloppy && self.g.percent(40) => {
                observe([prefix("delete", name(self.name()))]).into()
            }
            8 if self.g.frame.has_arguments => {
                guarded(vec![name("arguments").at(number(0)).assign(self.value()).into()])
            }
            9 if self.g.has(Part::Classes) && self.g.percent(40) => {
                let id = self.declare(Binding::Lexical).filter(|id| *id != "arguments")?;
                let field = Member::Field("s".into(), Some(name(self.g.pick(&[id, id, "a"]))));
                Stmt::Class(Class {
                    name: Some(id.to_owned()),
                    parent: None,
                    members: vec![Member::Static(Box::new(field))],
                })
            }
            8..=10 => self.read(),
            11 | 12 => Stmt::Block(self.block(depth)),
            13 | 14 => guarded(vec![self.call(depth).into()]),
            15 if self.g.has(Part::Eval) => {
                self.g.scopes.open_function();
                let code = self.statements(depth + 1);
                self.g.scopes.close();
                guarded(vec![name("eval").call([code_string(&code)]).into()])
            }
            16 => {
                self.g.scopes.open_block();
                let id = self.declare(Binding::Parameter).map(name);
                let (thrown, body) = (self.value(), self.statements(depth + 1));
                self.g.scopes.close();
                Stmt::Try {
                    body: vec![Stmt::Throw(thrown)],
                    handler: Some((Some(id?), body)),
                    finalizer: None,
                }
            }
            17 if is_sloppy && self.g.has(Part::With) => {
                Stmt::With(record([(self.name(), self.value())]), self.block(depth))
            }
            18 | 19 => {
                self.g.scopes.open_block();
                let looped = self.repetition(depth);
                self.g.scopes.close();
                looped?
            }
            _ => {
                // The cases share a scope, and a jump to the second skips the first's declarations.
                self.g.scopes.open_block();
                let cases = [0, 1].map(|case| (Some(number(case)), self.statements(depth + 2)));
                self.g.scopes.close();
                Stmt::Switch(number(self.g.pick(&[0, 1])), cases.into())
            }
        })
    }

    fn repetition(&mut self, depth: usize) -> Option<Stmt> {
        let (keyword, binding) = self.keyword();
        let id = name(self.declare(binding)?);
        if self.g.percent(50) {
            let source = record([("k0", self.value()), ("k1", number(0))]);
            let target = Box::new(Stmt::Declare(keyword, vec![id]));
            return Some(Stmt::ForEach {
                awaits: false,
                target,
                each: "in",
                source,
                body: self.block(depth + 1),
            });
        }
        let counter = name(&self.g.fresh_name("i"));
        // A closure in the head sees the bindings from before the first iteration.
        let first = if self.g.percent(40) { self.closure().then(array([])) } else { array([]) };
        let start =
            Stmt::Declare(keyword, vec![id.assign(self.value()), counter.clone().assign(first)]);
        let test = counter.method("push", [self.value()]).op("<", number(3));
        Some(Stmt::For {
            start: Box::new(start),
            test,
            update: self.closure(),
            body: self.block(depth + 1),
        })
    }

    /// The call of a function whose own name, parameters and defaults join in.
    pub fn call(&mut self, depth: usize) -> Expr {
        let is_arrow = depth > 0 && self.g.has_edition(2015) && self.g.percent(35);
        let outer = self.g.frame.clone();
        self.g.frame.has_arguments |= !is_arrow;
        let turns_strict = !outer.is_strict && self.g.percent(15);
        self.g.frame.is_strict |= turns_strict;
        let id = (!is_arrow && self.g.percent(25)).then(|| self.name().to_owned());
        self.g.scopes.open_function();
        let mut parameters = Vec::new();
        for _ in 0..self.g.below(3) {
            let Some(parameter) = self.declare(Binding::Parameter).map(name) else { continue };
            let parameter = match self.g.below(8) {
                _ if turns_strict || !self.g.has(Part::Destructuring) => parameter,
                0 => array([parameter]).assign(array([self.value()])),
                1 => {
                    let key = self.value().into();
                    Expr::Object(vec![Member::Value(key, parameter)]).assign(record([]))
                }
                _ => parameter,
            };
            let is_name = matches!(parameter, Expr::Name(_));
            let has_default =
                is_name && !turns_strict && self.g.has_edition(2015) && self.g.percent(30);
            parameters.push(if has_default { parameter.assign(self.value()) } else { parameter });
        }
        let mut body = Vec::from_iter(turns_strict.then(|| string("use strict").into()));
        body.extend(self.statements(depth + 1));
        self.g.scopes.close();
        self.g.frame = outer;
        let arguments = Vec::from_iter((0..self.g.below(3)).map(|_| self.value()));
        Expr::from(Function { name: id, is_arrow, parameters, body, ..Function::default() })
            .call(arguments)
    }
}

pub fn code_string(code: &[Stmt]) -> Expr {
    string(&on_one_line(code))
}

pub fn on_one_line(code: &[Stmt]) -> String {
    Vec::from_iter(print::statements(code).lines().map(str::trim_start)).join(" ")
}

impl Generator {
    pub fn colliding_names(&mut self) -> Option<()> {
        if self.nesting > 1 || !self.can_afford(100) {
            return None;
        }
        let closures = name(&self.fresh_name("v"));
        // The outermost function declares the names, so that no assignment makes a global.
        let frame =
            Frame { is_strict: self.frame.is_strict, has_arguments: true, ..Frame::default() };
        let call = self.in_frame(frame, |g| Collisions::new(g, closures.clone(), false).call(0));
        let outermost = Expr::from(Function::new(&["a", "b"], vec![call.into()]));
        self.emit(Stmt::declare("var", closures.clone(), array([])));
        self.emit(guarded(vec![outermost.call([number(100), number(200)]).into()]));
        self.call_each(closures);
        Some(())
    }

    /// Scripts that share the global scope, in which a name may also be declared nowhere. And
    /// functions that are made from text there.
    pub fn colliding_globals(&mut self) {
        let closures = name(&self.fresh_name("v"));
        self.emit(Stmt::declare("var", closures.clone(), array([])));
        for _ in 0..2 {
            self.choose.next_slot();
            self.scopes.open_function();
            let code = self.in_frame(Frame::default(), |g| {
                code_string(&Collisions::new(g, closures.clone(), false).statements(1))
            });
            self.scopes.close();
            let call = if self.percent(75) {
                number(0).then(name("eval")).call([code])
            } else {
                let parameters = self.several(&[1, 2], |g| string(g.pick(&["a", "b", "p, q"])));
                self.function_constructor()
                    .call(parameters.into_iter().chain([code]))
                    .call([7, 8].map(number))
            };
            self.emit(guarded(vec![observe([call]).into()]));
        }
        self.call_each(closures);
    }

    fn function_constructor(&mut self) -> Expr {
        let is_async = self.has(Part::Async) && self.percent(25);
        let is_generator = self.has(Part::Generators) && self.percent(25);
        self.has_jobs |= is_async;
        Expr::from(Function { is_async, is_generator, ..Function::default() }).dot("constructor")
    }

    fn call_each(&mut self, closures: Expr) {
        let counter = name(&self.fresh_name("i"));
        self.emit(Stmt::For {
            start: Box::new(Stmt::declare("var", counter.clone(), number(0))),
            test: counter.clone().op("<", closures.clone().dot("length")),
            update: counter.clone().postfix("++"),
            body: vec![guarded(vec![observe([closures.at(counter).call([])]).into()])],
        });
    }

    /// Runs generated statements as text, and looks at the value that they complete with.
    pub fn eval(&mut self) -> Option<()> {
        let kind = (self.has(Part::Eval) && self.may_nest()).then(|| self.below(8))?;
        self.spend(25);
        let is_direct = kind > 1;
        let inherited = Frame {
            may_await: false,
            may_yield: false,
            may_return: false,
            jumps: Vec::new(),
            ..self.frame.clone()
        };
        let frame =
            if is_direct { inherited } else { Frame { rank: self.frame.rank, ..Frame::default() } };
        let suspended = if is_direct { Vec::new() } else { self.scopes.suspend() };
        self.scopes.open_function();
        let code = self.in_frame(frame, |g| {
            g.collect(|g| {
                g.nested(|g| g.statements(&[1, 2]));
                g.observe_unused();
            })
        });
        self.scopes.close();
        self.scopes.resume(suspended);
        let code = [code_string(&code)];
        let call = match kind {
            0 => number(0).then(name("eval")).call(code),
            1 => name("Function").construct(code).call([]),
            _ => name("eval").call(code),
        };
        self.bind(call, Ty::Opaque);
        Some(())
    }

    pub fn with(&mut self) -> Option<()> {
        if !self.has(Part::With)
            || self.frame.is_strict
            || !self.may_nest()
            || self.frame.rank < KEYS.len()
        {
            return None;
        }
        let hidden = self.variable(|it| it.is_assignable && it.ty.is_number());
        let object = match hidden {
            Some(hidden) if self.percent(40) => {
                let mut members = ["a", "b", &hidden.name]
                    .map(|key| Member::Value(key.into(), self.part(Ty::Int)))
                    .to_vec();
                if self.percent(30) && self.has_edition(2015) {
                    let unscopables = record([(&hidden.name[..], self.parity())]);
                    members.extend(
                        self.well_known("unscopables").map(|key| Member::Value(key, unscopables)),
                    );
                }
                Expr::Object(members)
            }
            _ => self.receiver(),
        };
        let body = self.block(|g| {
            g.scopes.add(Variable::new("a", Ty::Int).assignable());
            g.scopes.add(Variable::new("b", Ty::Num).assignable().used());
            g.statements(&[1, 2]);
        });
        self.emit(Stmt::With(object, body));
        Some(())
    }

    /// A use of a binding that comes before its declaration, in some calls.
    pub fn early_read(&mut self) -> Option<()> {
        if !self.has_edition(2015) || !self.may_nest() {
            return None;
        }
        let (id, keyword) = (name(&self.fresh_name("v")), self.pick(&["let", "let", "const"]));
        let mut access = match self.below(4) {
            0 if keyword == "let" => id.clone().assign(self.literal(Ty::Int)),
            1 => prefix("typeof", id.clone()),
            _ => id.clone(),
        };
        let mut body = Vec::new();
        if self.percent(60) {
            let closure = name(&self.fresh_name("v"));
            let function =
                Function { is_arrow: true, ..Function::new(&[], vec![Stmt::Return(access)]) };
            body.push(Stmt::declare("const", closure.clone(), function.into()));
            access = closure.call([]);
        }
        let test = if self.percent(70) { self.cold_condition() } else { self.parity() };
        body.push(Stmt::when(test, observe([access.clone()])));
        body.push(Stmt::declare(keyword, id.clone(), self.storable(Ty::Int)));
        body.push(observe([access]).into());
        if keyword == "const" && self.percent(30) {
            body.push(Stmt::when(self.cold_condition(), id.postfix("++")));
        }
        self.emit(guarded(body));
        Some(())
    }
}
