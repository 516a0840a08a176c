//! Calls of a builtin that go against its signature, or watch and disturb it while it works.
//!
//! Much of a builtin is its checks, the order of its steps, and what it does when the program's
//! code has changed an operand in between. No call that keeps to the signature shows any of these.

use birdstrike_syntax::ast::{
    Class, Expr, Function, Key, Member, Stmt, array, name, number, path, prefix, record, string,
};

use super::Edge;
use crate::dialect::Part;
use crate::generator::Generator;
use crate::prelude::{self, observe};
use crate::signatures::Signature;
use crate::types::Ty;

/// The holders whose functions do not look at `this`.
const NAMESPACES: &[&str] = &["globalThis", "Atomics", "JSON", "Math", "Reflect"];

impl Generator {
    /// `None` if engines may differ on what a spy would see, or on a date's text.
    pub fn misuse(&mut self, signature: &Signature) -> Option<Expr> {
        let is_open = signature.is_inexact
            || signature.is_void
            || signature.name == "Date"
            || signature.types().any(|ty| matches!(ty, Ty::Comparator | Ty::DateText));
        if is_open || !self.has(Part::Proxies) {
            return None;
        }
        let (builtin, this) = self.detached(signature);
        let mut operands = vec![this];
        operands.extend(self.arguments_for(signature, &mut Self::fresh));
        let victim = name(if signature.receiver.is_some() { "o" } else { "p" });
        let harm = self.harm(victim, signature.types().next().unwrap_or(Ty::Obj));
        let mut odd = self.several(&[3, 4], Self::odd_value);
        // Only a size costs more for being large.
        let largest = if signature.types().any(|ty| ty == Ty::Size) { 0.0 } else { f64::INFINITY };
        odd.extend(self.several(&[2], |g| number(g.pick(&[-1.0, -0.0, f64::NAN, largest]))));
        Some(prelude::misuse(builtin, operands, Function::new(&["o", "p"], vec![harm.into()]), odd))
    }

    /// A function that does the builtin's work, and the `this` that it expects.
    fn detached(&mut self, signature: &Signature) -> (Expr, Expr) {
        let strictly = |result| {
            Function::new(&[], vec![string("use strict").into(), Stmt::Return(result)]).into()
        };
        let holder = match signature.receiver {
            Some(ty) if signature.holder.starts_with('%') => self.fresh(ty),
            _ => path(signature.holder),
        };
        let builtin = match signature.holder {
            "globalThis" => name(signature.name),
            _ => holder.clone().get(signature.key()),
        };
        match signature.receiver.map(|ty| self.fresh(ty)) {
            Some(this) if signature.parameters.is_none() => {
                let (key, receiver) = (Expr::from(signature.key()), name("this"));
                let access = match self.percent(20) {
                    true => path("Reflect.set").call([holder, key, self.odd_value(), receiver]),
                    false => path("Reflect.get").call([holder, key, receiver]),
                };
                (strictly(access), this)
            }
            Some(this) => (builtin, this),
            // `this` stands for `new.target`.
            None if signature.constructs && self.percent(85) => {
                let construction = [builtin.clone(), name("arguments"), name("this")];
                (strictly(path("Reflect.construct").call(construction)), builtin)
            }
            None if NAMESPACES.contains(&signature.holder) => (builtin, name("undefined")),
            None => (builtin, holder),
        }
    }

    /// A change to `victim` that a builtin has to notice, or has to do without.
    fn harm(&mut self, victim: Expr, ty: Ty) -> Expr {
        let resizes = self.has(Part::ResizableBuffers);
        match (ty, self.below(9)) {
            (_, 8) if let Some(key) = self.protocol_key() => {
                victim.get(key).assign(self.odd_hook())
            }
            (
                Ty::Arr | Ty::Typed | Ty::Buffer | Ty::SharedBuffer | Ty::RegExp | Ty::Promise,
                0..=2,
            ) if let Some(species) = self.well_known("species") => {
                let species = Member::Value(species, self.species(victim.clone(), ty));
                victim.dot("constructor").assign(Expr::Object(vec![species]))
            }
            (Ty::Arr | Ty::List, 3..=5) => {
                victim.dot("length").assign(number(self.pick(&[0, 1, 2, 12])))
            }
            (Ty::Arr | Ty::List, 6) => match self.below(3) {
                0 => prefix("delete", victim.at(number(1))),
                1 => victim.at(number(1)).assign(self.constant(Ty::Any, Edge::Mild)),
                _ => {
                    let fixed = record([("writable", name("false"))]);
                    path("Object.defineProperty").call([victim, string("length"), fixed])
                }
            },
            (Ty::Typed | Ty::Bytes | Ty::View | Ty::Buffer, _) if resizes => {
                let buffer = if ty == Ty::Buffer { victim } else { victim.dot("buffer") };
                let size = number(self.pick(&[0, 3, 4, 8, 40]));
                let resize = buffer.clone().method("resize", [size]);
                buffer.clone().dot("resizable").select(resize, buffer.method("transfer", []))
            }
            (Ty::Map | Ty::Set, 0..=3) => victim.method("clear", []),
            (Ty::Map | Ty::Set, _) => {
                victim.method(if ty == Ty::Map { "set" } else { "add" }, [number(-0.0)])
            }
            (Ty::RegExp, 3 | 4) => victim.dot("lastIndex").assign(self.fresh(Ty::Index)),
            (Ty::RegExp, 5) => victim.method("compile", [string("(a)|b"), string("g")]),
            (Ty::RegExp, 6) => {
                let spy = name("$spy").call([path("RegExp.prototype.exec"), name("Boolean")]);
                victim.dot("exec").assign(spy)
            }
            (Ty::Date, _) => victim.method("setTime", [number(self.pick(&[0.0, f64::NAN]))]),
            (Ty::Promise, _) => victim.dot("then").assign(self.odd_value()),
            (Ty::Iterator | Ty::Generator | Ty::AsyncGenerator, 0..=4) => {
                observe([victim.method(self.pick(&["next", "return"]), [])])
            }
            (Ty::Iterator | Ty::Iterable, _) => {
                victim.dot(self.pick(&["next", "return"])).assign(self.odd_value())
            }
            (Ty::Stack, _) => victim.method("dispose", []),
            (_, kind) if kind < 4 => {
                prefix("delete", victim.get(Key::from(self.pick(&["a", "b"]))))
            }
            _ => name("Object").method(self.pick(&["freeze", "preventExtensions"]), [victim]),
        }
    }

    fn species(&mut self, victim: Expr, ty: Ty) -> Expr {
        match self.below(4) {
            0 => self.odd_value(),
            1 if self.has(Part::Classes) => {
                let parent = Some(victim.dot("constructor"));
                Class { name: None, parent, members: Vec::new() }.into()
            }
            // What it gives may be too short, or the original itself.
            kind => {
                let result = if kind == 2 && self.percent(30) { victim } else { self.fresh(ty) };
                let told = observe([array([path("arguments.length"), name("n")])]);
                Function::new(&["n"], vec![told.into(), Stmt::Return(result)]).into()
            }
        }
    }
}
