//! Rows of a builtin's methods on one object, which has a state that each leaves to the next.
//!
//! A callback may call the object again, and an iterator or a view that was made of it beforehand
//! is used in between.

use birdstrike_syntax::ast::{
    Class, Expr, Function, Member, Stmt, array, name, number, path, prefix, record, string,
};

use super::protocols::Protocol;
use crate::dialect::Part;
use crate::generator::Generator;
use crate::prelude::observe;
use crate::signatures::Signature;
use crate::types::Ty;

const STATEFUL: &[Ty] = &[
    Ty::Arr,
    Ty::Typed,
    Ty::Buffer,
    Ty::Map,
    Ty::Set,
    Ty::Set,
    Ty::WeakMap,
    Ty::RegExp,
    Ty::Stack,
    Ty::AsyncStack,
];

fn returning(parameters: &[&str], result: Expr) -> Expr {
    Function::new(parameters, vec![Stmt::Return(result)]).into()
}

impl Generator {
    /// `o` is a pair of the object and of what was made of it. Needs iterators.
    pub fn method_sequence(&mut self) -> Protocol {
        let ty = Some(self.pick(STATEFUL)).filter(|&it| self.has_type(it)).unwrap_or(Ty::Arr);
        let (object, derived) = (name("o").at(number(0)), name("o").at(number(1)));
        let (made, look) = match ty {
            Ty::Arr | Ty::Typed | Ty::Map | Ty::Set => {
                (name("it").method("entries", []), derived.method("next", []))
            }
            Ty::Buffer => {
                let bounds = self.several(&[0, 1, 2], |g| number(g.pick(&[0, 2, 4])));
                let view = name("Int16Array").construct([name("it")].into_iter().chain(bounds));
                (view, array([derived.clone().dot("byteOffset"), derived]))
            }
            _ => (number(0), object.clone().dot("lastIndex")),
        };
        let pair = returning(&["it"], array([name("it"), made])).call([self.fresh(ty)]);
        let step = |g: &mut Self| {
            let call = match ty {
                Ty::Map | Ty::Set if g.percent(20) => g.turnover(&object, ty),
                _ => g.method_on(&object, ty, true).unwrap_or(number(0)),
            };
            array([call, look.clone(), object.clone()])
        };
        (pair, self.several(&[8], step))
    }

    /// Adds so many keys that the table is made anew, and deletes others on the way.
    fn turnover(&mut self, table: &Expr, ty: Ty) -> Expr {
        let (key, adder) = (name("i"), if ty == Ty::Map { "set" } else { "add" });
        let older = key.clone().op("-", number(self.pick(&[0, 1, 3, 9])));
        let changes = [(adder, key.clone()), ("delete", older)];
        let turns = Stmt::For {
            start: Box::new(Stmt::declare("var", key.clone(), number(0))),
            test: key.clone().op("<", number(self.size(34) as i32)),
            update: key.postfix("++"),
            body: changes.map(|(method, key)| table.clone().method(method, [key]).into()).into(),
        };
        Expr::from(Function::new(&[], vec![turns])).call([])
    }

    fn method_on(&mut self, object: &Expr, ty: Ty, may_reenter: bool) -> Option<Expr> {
        let is_exact = |it: &Signature| it.types().all(|ty| ty != Ty::Comparator);
        // A collection that grows while it is walked would never be done.
        let may_call = |it: &Signature| may_reenter || !it.grows;
        let signature =
            self.signature(|it| it.receiver == Some(ty) && is_exact(it) && may_call(it))?;
        let mut argument = |g: &mut Self, wanted: Ty| match wanted {
            Ty::Callback | Ty::Predicate | Ty::Handler if may_reenter && g.percent(50) => {
                let again = g.method_on(object, ty, false).unwrap_or(number(0));
                returning(&["v"], observe([name("v")]).then(again).then(name("v")))
            }
            // So few that a key is often there.
            Ty::Any if g.percent(70) => number(g.pick(&[0.0, -0.0, 1.0, 2.0, f64::NAN])),
            Ty::Any if g.has(Part::BigInt) && g.percent(30) => g.wide_integer(),
            _ if g.percent(50)
                && let Some(part) = g.part_of(object, ty, wanted) =>
            {
                part
            }
            _ if ty.fits(wanted) && g.percent(30) => object.clone(),
            _ => g.fresh(wanted),
        };
        let method = object.clone().get(signature.key());
        Some(match signature.parameters {
            Some(_) => method.call(self.arguments_for(signature, &mut argument)),
            None => method,
        })
    }

    /// Resumes a coroutine or an iterator helper in any order, also from inside. Needs generators.
    pub fn resumptions(&mut self) -> Protocol {
        let is_async = self.has(Part::Async) && self.percent(45);
        self.has_jobs |= is_async;
        let mut body = self.several(&[1, 2, 3], |g| g.suspension(is_async));
        if self.percent(60) {
            let finalizer = Some(vec![observe([string("left")]).into(), self.suspension(is_async)]);
            body = vec![Stmt::Try { body, handler: None, finalizer }];
        }
        let function = Function { is_async, is_generator: true, ..Function::new(&[], body) };
        let (mut object, mut methods) =
            (Expr::from(function).call([]), &["next", "next", "return", "throw"][..]);
        if !is_async && self.has(Part::IteratorHelpers) && self.percent(65) {
            methods = &methods[..3];
            for _ in 0..self.pick(&[1, 1, 2]) {
                let is_helper =
                    |it: &Signature| it.receiver == Some(Ty::Iterator) && it.result == Ty::Iterator;
                let Some(signature) = self.signature(is_helper) else { continue };
                let arguments = self.arguments_for(signature, &mut Self::fresh);
                object = object.get(signature.key()).call(arguments);
            }
        }
        let resume = |g: &mut Self| name("o").method(g.pick(methods), [g.awaited(is_async)]);
        (object, self.several(&[6], resume))
    }

    fn suspension(&mut self, is_async: bool) -> Stmt {
        let value = self.awaited(is_async);
        match self.below(12) {
            0 => Stmt::Return(value),
            1 => Stmt::Throw(number(5)),
            2 => observe([name("o").method(self.pick(&["next", "return"]), [])]).into(),
            3 => observe([prefix("yield*", array([value, number(4)]))]).into(),
            4 | 5 if is_async => observe([prefix("await", value)]).into(),
            6 | 7 if self.has(Part::Using) => {
                let (keyword, symbol) = match is_async && self.percent(75) {
                    true => ("await using", self.pick(&["asyncDispose", "dispose"])),
                    false => ("using", "dispose"),
                };
                let resource = |g: &mut Self| {
                    let value = if g.percent(25) { name("null") } else { g.resource(symbol) };
                    name(&g.fresh_name("v")).assign(value)
                };
                let resources = Stmt::Declare(keyword, self.several(&[1, 2], resource));
                Stmt::Block(vec![resources, prefix("yield", value).into()])
            }
            _ => observe([prefix("yield", value)]).into(),
        }
    }

    /// A value that may take some jobs to await.
    fn awaited(&mut self, is_async: bool) -> Expr {
        let value = number(self.pick(&[1, 2, 3]));
        match self.below(8) {
            0 | 1 if is_async => name("Promise").method(self.pick(&["resolve", "reject"]), [value]),
            2 if is_async => record([("then", self.fresh(Ty::Executor))]),
            _ => value,
        }
    }

    /// The functions of `Promise` on a constructor that keeps or breaks their protocol. Needs them.
    pub fn promise_constructors(&mut self) -> Protocol {
        let function = |text| returning(&["v"], observe([string(text), name("v")]));
        let start = |g: &mut Self| {
            let settle = [function("resolve"), function("reject")];
            let arguments = settle.map(|it| if g.percent(85) { it } else { name("undefined") });
            name("executor").call(arguments).into()
        };
        let constructor =
            Function::new(&["executor"], self.several(&[0, 1, 1, 1, 1, 1, 1, 2], start));
        let identity = returning(&["v"], observe([name("v")]).then(name("v")));
        let own = path("Object.assign").call([constructor.into(), record([("resolve", identity)])]);
        let subclass = Class { name: None, parent: Some(name("Promise")), members: Vec::new() };
        let step = |g: &mut Self| {
            let is_static = |it: &Signature| it.holder == "Promise";
            let Some(signature) = g.signature(is_static) else { return number(0) };
            // A thenable may call back more than once, which a promise never does.
            let thenable = |g: &mut Self| record([("then", g.fresh(Ty::Executor))]);
            let arguments = g.arguments_for(signature, &mut |g, ty| match ty {
                Ty::Promises => array(g.several(&[0, 1, 2, 3], thenable)),
                _ => g.fresh(ty),
            });
            path("Promise")
                .dot(signature.name)
                .method("call", [name("o")].into_iter().chain(arguments))
        };
        let is_subclass = self.has(Part::Classes) && self.percent(25);
        (if is_subclass { subclass.into() } else { own }, self.several(&[5], step))
    }

    /// Classes whose parent, or what a constructor returns, may be anything. Needs classes.
    pub fn constructions(&mut self) -> Protocol {
        let object = self.pick(&[record([]), array([])]);
        (object, self.several(&[6], Self::odd_construction))
    }

    fn odd_construction(&mut self) -> Expr {
        let plain = || Expr::from(Function::new(&[], Vec::new()));
        let parent = match self.below(13) {
            0 => self.odd_value(),
            10 if self.has(Part::IteratorHelpers) => name("Iterator"),
            11 if self.has(Part::Proxies) => name("Proxy").construct([plain(), record([])]),
            12 => plain().method("bind", [number(0)]),
            1 => name(self.pick(&[
                "null", "Array", "Error", "Function", "RegExp", "Symbol", "String", "Map",
            ])),
            2 => path("Object.assign").call([plain(), record([("prototype", self.odd_value())])]),
            3 => plain(),
            // Its fields and private names go on the same object again and again.
            _ => returning(&[], name("o")),
        };
        let own = |g: &mut Self| {
            let place =
                g.pick(&[name("this").dot("#q"), name("this").dot("#q"), name("super").dot("a")]);
            match g.below(9) {
                0 => Stmt::Return(g.odd_value()),
                1 => name("super").call([]).into(),
                2 => observe([name("#q").op("in", g.pick(&[name("o"), number(1), record([])]))])
                    .into(),
                3 => observe([place.update(g.pick(&["=", "+=", "??=", "&&="]), number(2))]).into(),
                4 => observe([place.postfix("++")]).into(),
                5 => array([place]).assign(array([number(3)])).into(),
                6 => observe([place.call([])]).into(),
                _ => observe([place]).into(),
            }
        };
        let mut body = self.several(&[1, 2], own);
        if self.percent(90) {
            body.insert(0, name("super").call([]).into());
        }
        let answer = Function::new(&[], vec![Stmt::Return(number(1))]);
        let setter = Function::new(&["v"], vec![observe([name("v")]).into()]);
        let private = self.pick(&[
            Member::Field("#q".into(), Some(number(1))),
            Member::Field("#q".into(), Some(plain())),
            Member::Method("#q".into(), answer.clone()),
            Member::Get("#q".into(), answer),
            Member::Set("#q".into(), setter),
        ]);
        let private = if self.percent(15) { Member::Static(Box::new(private)) } else { private };
        let mut members =
            vec![private, Member::Method("constructor".into(), Function::new(&[], body))];
        members.extend(self.percent(40).then(|| Member::Field("a".into(), Some(plain()))));
        let class = Class { name: None, parent: Some(parent), members };
        let once = observe([name("C").construct([])]);
        let twice = if self.percent(40) { once.clone().then(once) } else { once };
        returning(&["C"], twice).call([class.into()])
    }
}
