//! Classes, and constructors with prototypes in the older style.

use birdstrike_syntax::ast::{Class, Expr, Function, Key, Member, Stmt, name, path, string};

use super::Shape;
use crate::dialect::Part;
use crate::generator::{Frame, Generator};
use crate::prelude::observe;
use crate::scopes::Variable;
use crate::swarm::Topic;
use crate::types::{Ty, rank_of};

impl Generator {
    fn parent_class(&mut self) -> Option<Expr> {
        (self.nesting < 3 && self.percent(if self.nesting == 0 { 70 } else { 35 }))
            .then(|| self.nested(|g| g.leaf(Ty::Class)))
    }

    pub fn class_declaration(&mut self, id: &str) -> Vec<Stmt> {
        if self.has(Part::Classes) && (self.is_on(Topic::Classes) || self.percent(15)) {
            return vec![Stmt::Class(self.class(Some(id.to_owned())))];
        }
        let parent = self.parent_class();
        // A class refuses to be called, so the parent's constructor may only be imitated.
        let mut constructor = self.constructor(None, |_| {});
        constructor.name = Some(id.to_owned());
        let mut members = self.prototype_members(parent.is_some(), self.has_edition(2015));
        if parent.is_none() || self.percent(20) {
            members.push(Member::Value("c".into(), self.literal(Ty::Int)));
        }
        let prototype = match parent.map(|it| it.dot("prototype")) {
            Some(parent) if self.has_edition(2015) => {
                members.insert(0, Member::Value("__proto__".into(), parent));
                Expr::Object(members)
            }
            Some(parent) => path("Object.create").call([parent]),
            None => Expr::Object(members),
        };
        vec![Stmt::Function(constructor), name(id).dot("prototype").assign(prototype).into()]
    }

    /// `m` and `p`, unless they are left to the parent.
    fn prototype_members(&mut self, has_parent: bool, has_super: bool) -> Vec<Member> {
        let had_parent = std::mem::replace(&mut self.frame.has_parent, has_parent);
        let mut members = Vec::new();
        if !has_parent || self.percent(60) {
            let function = self.method_function(has_super);
            members.push(self.method_member("m".into(), function));
        }
        if !has_parent || self.percent(35) {
            members.extend(self.accessors("p", has_super));
        }
        self.frame.has_parent = had_parent;
        members
    }

    pub fn method_function(&mut self, has_super: bool) -> Function {
        let (this, method) = (Some(Ty::Instance), has_super.then_some("m"));
        let shape =
            Shape { this, method, rank: rank_of("m"), is_fancy: true, ..Shape::plain(&[Ty::Int]) };
        self.function(shape, |g| {
            if g.wants(Topic::Hooks, 50) {
                let tick = g.tick();
                g.emit(tick);
            }
            g.short_body();
        })
    }

    fn constructor(
        &mut self,
        method: Option<&'static str>,
        start: impl FnOnce(&mut Self),
    ) -> Function {
        self.function(Shape { rank: rank_of("p"), ..Shape::plain(&[Ty::Int, Ty::Num]) }, |g| {
            g.frame.may_return = false;
            start(g);
            (g.frame.this, g.frame.method) = (Some(Ty::Obj), method);
            let parameters = g.scopes.innermost().variables[..2].to_vec();
            for (key, parameter) in ["a", "b"].into_iter().zip(parameters) {
                if rank_of(key) < g.frame.rank && g.percent(90) {
                    let value =
                        if g.percent(60) { parameter.read() } else { g.storable(parameter.ty) };
                    g.emit(name("this").dot(key).assign(value));
                }
                if g.may_nest() && g.percent(15) {
                    g.statement();
                }
            }
            match g.below(12) {
                0 | 1 if g.has_edition(2015) => g.emit(observe([name("new.target")])),
                2..=6 if g.is_on(Topic::Hooks) => {
                    let tick = g.tick();
                    g.emit(tick);
                }
                _ => {}
            }
            g.observe_unused();
            let result = match g.below(16) {
                0 | 1 if method.is_none() => g.leaf(Ty::Int),
                2 => g.cold_condition().select(g.nested(Self::object_literal), name("undefined")),
                _ => return,
            };
            g.emit(Stmt::Return(result));
        })
    }

    pub fn class(&mut self, id: Option<String>) -> Class {
        let parent = match self.below(16) {
            0 => Some(name(self.pick(&["Array", "Object", "Boolean"]))),
            _ => self.parent_class(),
        };
        let inherits = matches!(&parent, Some(Expr::Name(id)) if self.scopes.find(id).is_some());
        let has_private_names = self.percent(45);
        let frame = Frame { is_strict: true, has_private_names, ..self.frame.clone() };
        let members = self.in_frame(frame, |g| {
            let mut members = g.several(&[0, 0, 1, 1, 2], Self::class_element);
            if has_private_names {
                members.push(Member::Field("#q".into(), Some(g.literal(Ty::Int))));
                let method =
                    g.function(Shape { rank: 0, ..Shape::method(&[Ty::Int]) }, Self::short_body);
                members.push(Member::Method("#n".into(), method));
                members.extend(g.accessors("#r", false));
            }
            if !inherits || g.percent(70) {
                let is_derived = parent.is_some();
                let constructor = g.constructor(is_derived.then_some("constructor"), |g| {
                    if is_derived {
                        g.super_call(inherits);
                    }
                });
                members.push(Member::Method("constructor".into(), constructor));
            }
            members.extend(g.prototype_members(inherits, true));
            members
        });
        Class { name: id, parent, members }
    }

    fn super_call(&mut self, passes_arguments: bool) {
        let arguments = match self.below(4) {
            _ if !passes_arguments => Vec::new(),
            0 if self.has(Part::Destructuring) => vec![name("arguments").spread()],
            1 => self.arguments(),
            _ => self.scopes.innermost().variables.iter().map(Variable::read).collect(),
        };
        let call = name("super").call(arguments);
        // `this` is missing without the call, and a second call throws.
        match self.below(24) {
            0 => {
                let test = self.cold_condition();
                self.out.extend([call.clone().into(), Stmt::when(test, call)]);
            }
            1 => {
                let test = self.cold_condition();
                self.emit(Stmt::If(test, Vec::new(), vec![call.into()]));
            }
            2 => self.emit(
                Expr::from(Function {
                    is_arrow: true,
                    ..Function::new(&[], vec![Stmt::Return(call)])
                })
                .call([]),
            ),
            _ => self.emit(call),
        }
    }

    /// A field, or something static.
    fn class_element(&mut self) -> Member {
        let (key, ty) = self.pick(&[
            ("c", Ty::Int),
            ("c", Ty::Int),
            ("s", Ty::Any),
            ("a", Ty::Int),
            ("0", Ty::Int),
        ]);
        let key: Key = match self.below(8) {
            0 => self.tick().into(),
            1 => Expr::Template { tag: None, raw: vec!["k", ""], values: vec![self.leaf(Ty::Int)] }
                .into(),
            2 => string(key).into(),
            _ => key.into(),
        };
        let is_static = self.percent(35);
        // A global class must not throw, and its private names are not there yet.
        let frame = Frame {
            is_strict: true,
            is_constant: is_static && self.frame.is_constant,
            this: Some(Ty::Obj).filter(|_| !is_static),
            rank: self.frame.rank.min(rank_of("p")),
            ..Frame::default()
        };
        self.scopes.open_function();
        let member = self.in_frame(frame, |g| {
            g.nested(|g| match g.below(8) {
                0 => Member::Field(key, None),
                1 | 2 if is_static => Member::StaticBlock(g.block(|g| {
                    let value = g.storable(ty);
                    g.emit(path("Reflect.set").call([name("this"), string("c"), value]));
                })),
                3 if is_static => {
                    Member::Method(key, g.function(Shape::plain(&[]), Self::short_body))
                }
                4 if g.percent(50) => {
                    Member::Field(key, Some(Function::new(&[], Vec::new()).into()))
                }
                _ => Member::Field(key, Some(g.storable(ty))),
            })
        });
        self.scopes.close();
        match member {
            Member::Field(..) | Member::Method(..) if is_static => Member::Static(Box::new(member)),
            other => other,
        }
    }

    pub fn local_class(&mut self) -> Option<()> {
        if self.nesting > 1 || !self.can_afford(40) {
            return None;
        }
        self.spend(20);
        let variable =
            Variable { rank: self.frame.rank, cost: 10, ..self.new_local("const", Ty::Class) };
        let class = self.class(Some(variable.name.clone()));
        self.emit(Stmt::Class(class));
        self.scopes.add(variable.clone());
        let arguments = self.arguments();
        self.bind(variable.read().construct(arguments), Ty::Instance);
        Some(())
    }
}
