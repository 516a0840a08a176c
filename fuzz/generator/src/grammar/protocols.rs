//! Rows of steps on one object, in any order: its internal methods, or a coroutine's.
//!
//! What a step may do depends on the state that earlier ones have left, such as a property that is
//! no longer configurable, or a generator that is inside a `yield*`.

use birdstrike_syntax::ast::{
    Expr, Function, Member, Stmt, array, name, number, path, prefix, record, string,
};

use super::Edge;
use crate::dialect::Part;
use crate::generator::Generator;
use crate::prelude::observe;
use crate::types::Ty;

const STEPS: usize = 12;

/// The first value of the variable `o`, and the steps on it.
pub type Protocol = (Expr, Vec<Expr>);

fn reflect(method: &str, arguments: impl IntoIterator<Item = Expr>) -> Expr {
    name("Reflect").method(method, arguments)
}

fn returning(result: Expr) -> Function {
    Function::new(&[], vec![Stmt::Return(result)])
}

impl Generator {
    /// Needs proxies.
    pub fn internal_methods(&mut self) -> Protocol {
        let (object, keys) = self.exotic_object();
        // Engines give functions and `arguments` keys of their own choosing.
        let has_open_keys = keys.contains(&"name") || keys.contains(&"callee");
        let keys = [(); 2].map(|()| string(self.pick(keys)));
        let step = |g: &mut Self| {
            let key = g.pick(&keys);
            let step = match g.below(10) {
                0 | 1 if !has_open_keys => g.listing_of_keys(key),
                2 => g.syntax_on(key),
                _ => g.internal_method(name("o"), key),
            };
            array([step, name("o")])
        };
        (object, self.several(&[STEPS], step))
    }

    /// An object, with the keys that it treats in a way of its own.
    fn exotic_object(&mut self) -> (Expr, &'static [&'static str]) {
        match self.below(22) {
            19 => (self.large_object(), &["a", "b", "k1"]),
            20 | 21 => {
                let method = self.pick(&["freeze", "seal", "preventExtensions"]);
                (name("Object").method(method, [self.elements()]), &["0", "length", "length", "9"])
            }
            16 => (self.refilled_list(), &["0", "1099", "1100", "length"]),
            17 => (name("Array").call([number(self.pick(&[4e7, 4294967295.0]))]), &["0", "length"]),
            18 if self.has(Part::IteratorHelpers) => {
                let prototype = path("Iterator.prototype");
                (path("Object.create").call([prototype]), &["constructor", "__proto__"])
            }
            0..=2 => (self.elements(), &["0", "2", "length", "length", "9"]),
            3 => (self.elements(), &["1", "length", "4294967294", "4294967295", "70000"]),
            4 | 5 if self.has(Part::TypedArrays) => {
                (name("Int8Array").construct([number(2)]), &["0", "2", "-0", "1.5", "a", "1e21"])
            }
            6 => (name("Object").call([string("ab")]), &["0", "2", "length"]),
            7 | 8 => {
                // `a` shows the parameter that the first element may stand for.
                let both = Function::new(&[], vec![Stmt::Return(name("p").postfix("++"))]);
                let reveal = [name("arguments"), string("a"), record([("get", both.into())])];
                let body = vec![Stmt::Return(path("Object.defineProperty").call(reveal))];
                let arguments = self.several(&[1, 2, 3], |_| number(1));
                (
                    Expr::from(Function::new(&["p", "q"], body)).call(arguments),
                    &["0", "0", "0", "1", "a", "callee"],
                )
            }
            9 => {
                let function = Expr::from(Function::new(&["p"], Vec::new()));
                let bound = function.clone().method("bind", [number(0), number(1)]);
                (self.pick(&[function, bound]), &["name", "length", "prototype"])
            }
            10 if self.has(Part::RegExp) => {
                (name("RegExp").call([string("a")]), &["lastIndex", "a"])
            }
            11 => (path("Object.create").call([self.elements()]), &["0", "2", "length"]),
            _ => (record([("a", number(1))]), &["a", "a", "b", "0", "__proto__"]),
        }
    }

    /// `o`, or something that passes its internal methods on to it.
    fn stand_in(&mut self) -> Expr {
        match self.below(6) {
            0 => name("$spy").call([name("o"), name("Boolean")]),
            1 => path("Object.create").call([name("o")]),
            _ => name("o"),
        }
    }

    fn listing_of_keys(&mut self, key: Expr) -> Expr {
        match self.below(8) {
            0 | 1 => {
                // Which traps a `for-in` calls is open, so it gets no spy.
                let source = self.pick(&[name("o"), path("Object.create").call([name("o")])]);
                let target = Box::new(Stmt::Declare("var", vec![name("key")]));
                let body = vec![observe([name("key")]).into()];
                let walk = Stmt::ForEach { awaits: false, target, each: "in", source, body };
                Expr::from(Function::new(&[], vec![walk])).call([])
            }
            2 if self.has(Part::Destructuring) => {
                Expr::Object(vec![Member::Bare(self.stand_in().spread())])
            }
            3 | 4 => {
                let keys = [key, string("a"), string("length")];
                let answer = array(self.several(&[0, 1, 2], |g| g.pick(&keys)));
                self.through_trap(name("o"), "ownKeys", Vec::new(), answer)
            }
            _ => {
                let methods = ["keys", "freeze", "seal", "isFrozen", "isSealed", "entries"];
                name("Object").method(self.pick(&methods), [self.stand_in()])
            }
        }
    }

    /// Syntax has fast paths that `Reflect` has not, and throws where that gives `false`.
    fn syntax_on(&mut self, key: Expr) -> Expr {
        let place = self.stand_in().at(key);
        let step = match self.below(5) {
            0 => prefix("delete", place),
            1 => place.postfix("++"),
            _ => place.assign(number(self.pick(&[0.0, 1.0, 3.0, 1.5]))),
        };
        let body = vec![string("use strict").into(), Stmt::Return(step)];
        Expr::from(Function::new(&[], body)).call([])
    }

    pub fn internal_method(&mut self, object: Expr, key: Expr) -> Expr {
        let value = match self.percent(12) {
            true => self.pick(&[name("null"), record([])]),
            false => number(self.pick(&[0, 1, 1, 3])),
        };
        let kin = [object.clone(), record([]), path("Object.create").call([object.clone()])];
        let truth = name(self.pick(&["true", "true", "false"]));
        // With each, an answer that a trap could give.
        let (method, arguments, answer) = match self.below(15) {
            0..=4 => ("defineProperty", vec![key, self.any_descriptor()], truth),
            5 | 6 => ("set", vec![key, value], truth),
            7 => return reflect("set", [self.pick(&kin), key, value, self.pick(&kin)]),
            8 => ("get", vec![key], self.pick(&[value, name("undefined")])),
            9 => ("deleteProperty", vec![key], truth),
            10 => ("has", vec![key], truth),
            11 => {
                let answer =
                    if self.percent(25) { name("undefined") } else { self.any_descriptor() };
                ("getOwnPropertyDescriptor", vec![key], answer)
            }
            12 => (self.pick(&["preventExtensions", "isExtensible"]), Vec::new(), truth),
            13 => ("setPrototypeOf", vec![self.pick(&[name("null"), record([])])], truth),
            _ => {
                ("getPrototypeOf", Vec::new(), self.pick(&[name("null"), path("Object.prototype")]))
            }
        };
        self.through_trap(object, method, arguments, answer)
    }

    /// Calls an internal method, at times through a proxy that may give `answer` in its place.
    fn through_trap(
        &mut self,
        object: Expr,
        method: &str,
        arguments: Vec<Expr>,
        answer: Expr,
    ) -> Expr {
        let traps = match self.below(8) {
            0..=2 => Some(record([(method, returning(answer).into())])),
            3 => Some(record([])),
            _ => None,
        };
        let target =
            traps.into_iter().fold(object, |it, traps| name("Proxy").construct([it, traps]));
        reflect(method, [target].into_iter().chain(arguments))
    }

    /// Any fields, from so few values that two descriptors often agree.
    fn any_descriptor(&mut self) -> Expr {
        let flags = [name("true"), name("false")];
        let values = [number(0), number(1)];
        let accessors = [name("Boolean"), name("undefined")];
        let kind = match self.percent(30) {
            true => [("get", &accessors), ("set", &accessors)],
            false => [("value", &values), ("writable", &flags)],
        };
        let fields = kind.into_iter().chain([("enumerable", &flags), ("configurable", &flags)]);
        let field = |(key, options): (&'static str, &[Expr; 2])| {
            self.percent(55).then(|| (key, self.pick(options)))
        };
        record(Vec::from_iter(fields.filter_map(field)))
    }

    /// Needs generators. It delegates to an iterator that may lack a method, or answer wrongly.
    pub fn delegation(&mut self) -> Protocol {
        let is_async = self.has(Part::Async) && self.percent(40);
        self.has_jobs |= is_async;
        let symbol = if is_async && self.percent(50) { "asyncIterator" } else { "iterator" };
        let mut members =
            vec![Member::Method(name("Symbol").dot(symbol).into(), returning(name("this")))];
        for (key, rate) in [("next", 100), ("throw", 50), ("return", 65)] {
            let value = match self.below(6) {
                0 if is_async => path("Promise.reject").call([number(4)]),
                _ => self.constant(Ty::Int, Edge::Tame),
            };
            let is_done = name(if key != "next" && self.percent(50) { "true" } else { "false" });
            let end = match self.below(12) {
                0 => Stmt::Return(value),
                1 => Stmt::Throw(number(5)),
                _ => Stmt::Return(record([("done", is_done), ("value", value)])),
            };
            let told = observe([string(key), path("arguments.length"), name("sent")]).into();
            if self.percent(rate) {
                members.push(Member::Method(key.into(), Function::new(&["sent"], vec![told, end])));
            }
        }
        let delegate = observe([prefix("yield*", Expr::Object(members))]).into();
        let attempt = Stmt::Try {
            body: vec![delegate],
            handler: Some((Some(name("e")), vec![prefix("yield", array([name("e")])).into()])),
            finalizer: self.percent(40).then(|| vec![prefix("yield", number(6)).into()]),
        };
        let function =
            Function { is_async, is_generator: true, ..Function::new(&[], vec![attempt]) };
        let resume =
            |g: &mut Self| name("o").method(g.pick(&["next", "throw", "return"]), [number(7)]);
        let steps = [name("o").method("next", [])].into_iter().chain(self.several(&[4], resume));
        (Expr::from(function).call([]), steps.collect())
    }

    /// Updates of a property whose object, key and value may each be of any type.
    pub fn updates(&mut self) -> Protocol {
        let step = |g: &mut Self| {
            let key = if g.percent(50) { g.fresh(Ty::Hooked) } else { string("a") };
            let holder = record([("a", g.odd_value()), ("1", number(1))]);
            let place = name("o").assign(holder).at(key);
            let update = match g.below(4) {
                0 => prefix(g.pick(&["++", "--"]), place),
                1 => place.postfix(g.pick(&["++", "--"])),
                _ => place
                    .update(g.pick(&["+=", "-=", "*=", "%=", "&=", ">>=", ">>>="]), g.odd_value()),
            };
            array([update, name("o")])
        };
        (name("null"), self.several(&[STEPS / 2], step))
    }
}
