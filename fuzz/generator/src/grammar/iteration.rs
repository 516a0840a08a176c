//! Iterators and coroutines, and the loops and spreads that drive them. Every iterator ends.

use birdstrike_syntax::ast::{
    Expr, Function, Member, Stmt, array, name, number, path, prefix, record,
};

use super::Shape;
use crate::dialect::Part;
use crate::generator::{Assumption, Generator};
use crate::prelude::observe;
use crate::scopes::Variable;
use crate::swarm::Topic;
use crate::types::{KEYS, Ty};

impl Generator {
    pub fn iterable(&mut self, ty: Ty) -> Expr {
        let may_nest = self.nesting < 4;
        match (ty, self.below(10)) {
            (Ty::Generator | Ty::AsyncGenerator, _) => self.coroutine(ty),
            (_, 0..=2) if may_nest && self.has(Part::Generators) => self.coroutine(Ty::Generator),
            (Ty::Iterable, 3..=5) if may_nest && self.has(Part::Symbols) => {
                self.own_iterator("iterator")
            }
            (Ty::Iterable, 6) => self.expr(Ty::Str),
            (Ty::Iterable, 7) => self.leaf(Ty::Arr),
            (Ty::Iterator, 3 | 4)
                if may_nest && self.has(Part::IteratorHelpers) && self.has(Part::Symbols) =>
            {
                path("Iterator.from").call([self.own_iterator("iterator")])
            }
            _ => {
                let ty = self.pick(&[Ty::Arr, Ty::Arr, Ty::Arr, Ty::Map, Ty::Set, Ty::Typed]);
                let source = self.leaf(if self.has_type(ty) { ty } else { Ty::Arr });
                source.method(self.pick(&["values", "values", "keys", "entries"]), [])
            }
        }
    }

    /// An iterator that shows each step of the protocol.
    fn own_iterator(&mut self, symbol: &str) -> Expr {
        let is_done =
            prefix("++", name("this").dot("count")).op(">", number(self.pick(&[0, 1, 2, 3, 3])));
        let step = record([("done", is_done), ("value", name("this").dot("count"))]);
        let mut members = vec![
            Member::Value("count".into(), number(0)),
            Member::Method(
                name("Symbol").dot(symbol).into(),
                Function::new(&[], vec![Stmt::Return(name("this"))]),
            ),
            Member::Method("next".into(), self.hook_function(step)),
        ];
        for (key, rate) in [("return", 75), ("throw", 20)] {
            if self.percent(rate) {
                let result =
                    if self.percent(85) { record([("done", name("true"))]) } else { number(1) };
                let body = vec![
                    observe([birdstrike_syntax::ast::string(key)]).into(),
                    Stmt::Return(result),
                ];
                members.push(Member::Method(key.into(), Function::new(&[], body)));
            }
        }
        Expr::Object(members)
    }

    /// The call of a generator or of an async function.
    fn coroutine(&mut self, ty: Ty) -> Expr {
        let (is_async, is_generator) = (ty != Ty::Generator, ty != Ty::Promise);
        let is_arrow = !is_generator && self.percent(50);
        let shape = Shape { is_async, is_generator, is_arrow, ..Shape::plain(&[Ty::Int]) };
        self.spend(8);
        let function = self.function(shape, |g| {
            let steps = |g: &mut Self| {
                for _ in 0..g.pick(&[1, 2, 2]) {
                    let step = if is_generator { g.yielding(Ty::Int) } else { g.awaiting(Ty::Int) };
                    g.out.extend(step.map(|it| observe([it]).into()));
                    if g.may_nest() {
                        g.statements(&[0, 0, 1]);
                    }
                }
            };
            if g.percent(35) {
                let (body, finalizer) = (g.block(steps), g.block(|g| g.emit(observe([number(0)]))));
                g.emit(Stmt::Try { body, handler: None, finalizer: Some(finalizer) });
            } else {
                steps(g);
            }
            g.short_body();
        });
        Expr::from(function).call([self.part(Ty::Int)])
    }

    pub fn promise(&mut self) -> Expr {
        match self.below(8) {
            0..=2 if self.nesting < 4 => self.coroutine(Ty::Promise),
            3 => path("Promise.reject").call([self.part(Ty::Int)]),
            4 => name("Promise").construct([self.fresh(Ty::Executor)]),
            5 => path("Promise.resolve").call([record([("then", self.fresh(Ty::Executor))])]),
            _ => path("Promise.resolve").call([self.part(Ty::Any)]),
        }
    }

    pub fn yielding(&mut self, ty: Ty) -> Option<Expr> {
        if !self.frame.may_yield {
            return None;
        }
        self.spend(3);
        Some(match self.may_nest() && self.percent(20) {
            true => prefix("yield*", self.expr(Ty::Iterable)),
            false => prefix("yield", self.storable(ty)),
        })
    }

    pub fn awaiting(&mut self, ty: Ty) -> Option<Expr> {
        if !self.frame.may_await {
            return None;
        }
        self.spend(3);
        let ty = if self.may_nest() && self.percent(40) { Ty::Promise } else { ty };
        Some(prefix("await", self.expr(ty)))
    }

    pub fn spread_source(&mut self) -> Expr {
        let ty = if self.wants(Topic::Iterators, 50) && self.may_nest() {
            Ty::Iterable
        } else {
            Ty::Arr
        };
        let source = self.expr(ty);
        self.assume(Assumption::Iteration);
        self.assume(Assumption::Elements(source.clone(), Ty::Arr));
        self.spend(4);
        source
    }

    pub fn spread(&mut self, ty: Ty) -> Option<Expr> {
        if !self.has(Part::Destructuring) || ty == Ty::Obj && self.frame.rank < KEYS.len() {
            return None;
        }
        if ty == Ty::Obj {
            let mut members = vec![
                Member::Bare(self.expr(Ty::Obj).spread()),
                Member::Value("a".into(), self.part(Ty::Int)),
            ];
            members.rotate_left(self.below(2));
            members.truncate(1 + self.below(2));
            return Some(Expr::Object(members));
        }
        let mut items = self.several(&[0, 0, 1, 2], |g| g.part(Ty::Int));
        items.insert(self.below(items.len() + 1), self.spread_source().spread());
        Some(match ty {
            Ty::Arr => array(items),
            // The callee shows all that it gets.
            Ty::Opaque => {
                let rest = self.percent(50).then(|| name("r").spread());
                let result = name(if rest.is_some() { "r" } else { "arguments" });
                let parameters = Vec::from_iter(rest);
                let callee =
                    Function { parameters, ..Function::new(&[], vec![Stmt::Return(result)]) };
                if self.percent(80) {
                    Expr::from(callee).call(items)
                } else {
                    Expr::from(callee).construct(items)
                }
            }
            _ => name("Math").method(self.pick(&["max", "min"]), items),
        })
    }

    pub fn for_of(&mut self) -> Option<()> {
        if !self.has(Part::Iterators) || !self.may_nest() || !self.can_afford(30) {
            return None;
        }
        let awaits = self.frame.may_await && self.percent(60);
        let source = match self.below(6) {
            0 | 1 if awaits && self.has(Part::Generators) => self.fresh(Ty::AsyncGenerator),
            2 if awaits && self.has(Part::Symbols) => self.own_iterator("asyncIterator"),
            3..=5 => self.expr(Ty::Iterable),
            _ => self.expr(Ty::Arr),
        };
        self.assume(Assumption::Iteration);
        self.assume(Assumption::Elements(source.clone(), Ty::Arr));
        self.for_each("of", awaits, source, Ty::Num);
        Some(())
    }

    pub fn for_in(&mut self) -> Option<()> {
        if !self.may_nest() || !self.can_afford(25) || self.frame.rank < KEYS.len() {
            return None;
        }
        let object =
            if self.wants(Topic::Arrays, 30) { self.leaf(Ty::Arr) } else { self.receiver() };
        let key = self.pick(&["c", "c", "s", "a"]);
        self.assume(Assumption::Property(object.clone(), key.into()));
        self.for_each("in", false, object, Ty::Str);
        Some(())
    }

    fn for_each(&mut self, each: &'static str, awaits: bool, source: Expr, ty: Ty) {
        // The body may add to a collection for as long as it is walked.
        let fuel = (each == "of").then(|| name(&self.fresh_name("i")));
        self.out.extend(fuel.clone().map(|fuel| Stmt::declare("var", fuel, number(0))));
        let item = Variable::new(&self.fresh_name("v"), ty);
        let keyword = self.pick(&["const", "const", "let", "var"]);
        let place = if each == "of" && self.percent(12) { self.place() } else { None };
        let target = place
            .clone()
            .map_or(Stmt::Declare(self.lexical(keyword), vec![item.read()]), Stmt::Expr);
        let label = self.percent(15).then(|| self.fresh_name("l"));
        let body = self.loop_body(5, label.clone(), |g| {
            if let Some(fuel) = fuel {
                let is_spent = prefix("++", fuel).op(">", number(g.pick(&[1, 2, 9, 9, 9])));
                g.emit(Stmt::when(is_spent, Stmt::Jump("break", None)));
            }
            if place.is_none() {
                g.scopes.add(item.clone());
            }
            // Which keys a `for-in` visits is open once its object has changed.
            if each == "of" {
                g.statements(&[0, 1, 1, 2]);
                _ = g.percent(30).then(|| if g.percent(70) { g.jump() } else { g.throw() });
            } else if matches!(source, Expr::Name(_)) && g.percent(60) {
                g.bind(source.clone().at(item.read()), Ty::Opaque);
            }
        });
        let looped = Stmt::ForEach { awaits, target: Box::new(target), each, source, body };
        self.emit(
            label.into_iter().fold(looped, |body, label| Stmt::Labelled(label, Box::new(body))),
        );
    }
}
