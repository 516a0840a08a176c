//! Values that an operation does not expect, and every operator on them.

use birdstrike_syntax::ast::{
    Class, Expr, Function, Key, Member, Stmt, array, name, number, path, prefix, record,
};

use super::Edge;
use super::numbers::{ARITHMETIC, BIT_OPERATORS, COMPARISONS};
use super::protocols::Protocol;
use crate::dialect::Part;
use crate::generator::Generator;
use crate::prelude::observe;
use crate::types::Ty;

/// The symbols under which the language looks for an object's own way of doing something.
const PROTOCOL_SYMBOLS: &[&str] = &[
    "hasInstance",
    "isConcatSpreadable",
    "isConcatSpreadable",
    "iterator",
    "match",
    "replace",
    "search",
    "split",
    "toPrimitive",
];

const ODD_TYPES: &[Ty] = {
    use Ty::*;
    &[
        Sym,
        Sym,
        Big,
        Str,
        Obj,
        Arr,
        List,
        Hooked,
        Typed,
        Buffer,
        SharedBuffer,
        Map,
        Set,
        RegExp,
        Error,
        Iterator,
        Iterable,
    ]
};

/// `result`, after `change`. Both know `value` as `it`.
fn changed(value: Expr, change: Expr, result: Expr) -> Expr {
    Expr::from(Function::new(&["it"], vec![change.into(), Stmt::Return(result)])).call([value])
}

impl Generator {
    /// A value of any type. None is a large number, which could be taken for a size.
    pub fn odd_value(&mut self) -> Expr {
        match self.below(13) {
            0 | 1 => name(self.pick(&["undefined", "undefined", "null"])),
            2 => number(self.pick(&[0.0, -0.0, -1.0, 1.5, 40.0, f64::NAN, f64::NEG_INFINITY])),
            3 => self.constant(Ty::Any, Edge::Tame),
            4 => {
                let body = vec![Stmt::Return(self.constant(Ty::Any, Edge::Mild))];
                Function { is_arrow: self.has_edition(2015), ..Function::new(&[], body) }.into()
            }
            5 => record([]),
            6..=8 => self.odd_object(),
            _ => match self.pick(ODD_TYPES) {
                ty if !self.has_type(ty) => name("null"),
                ty @ (Ty::Big | Ty::Str) => self.constant(ty, Edge::Tame),
                ty => self.fresh(ty),
            },
        }
    }

    fn odd_object(&mut self) -> Expr {
        match self.below(10) {
            0 => path("Object.create").call([name("null")]),
            1 | 2 => {
                let ty = Some(self.pick(&[Ty::Int, Ty::Str, Ty::Bool, Ty::Big]));
                let ty = ty.filter(|&ty| self.has_type(ty)).unwrap_or(Ty::Int);
                name("Object").call([self.constant(ty, Edge::Tame)])
            }
            3 if self.has(Part::Proxies) => {
                let target = self.pick(&[record([]), array([]), name("Boolean")]);
                let revocable = path("Proxy.revocable").call([target, record([])]);
                changed(revocable, name("it").method("revoke", []), name("it").dot("proxy"))
            }
            4..=8 if let Some(key) = self.protocol_key() => Expr::Object(vec![
                Member::Value(key, self.odd_hook()),
                Member::Value("length".into(), number(2)),
                Member::Value("0".into(), number(1)),
            ]),
            _ => changed(record([]), name("it").dot("a").assign(name("it")), name("it")),
        }
    }

    pub fn protocol_key(&mut self) -> Option<Key> {
        let symbol = self.pick(PROTOCOL_SYMBOLS);
        self.well_known(symbol)
    }

    /// What a [`Generator::protocol_key`] may hold: a method that shows its arguments, or no method.
    pub fn odd_hook(&mut self) -> Expr {
        match self.below(8) {
            0 | 1 => name(self.pick(&["true", "false", "null"])),
            _ => {
                let told = observe([name("arguments")]).into();
                Function::new(&[], vec![told, Stmt::Return(self.odd_value())]).into()
            }
        }
    }

    /// One that is only looked at. Each kind has a prototype and properties of its own.
    pub fn closure_of_any_kind(&mut self, _: Ty) -> Option<Expr> {
        let is_async = self.has(Part::Async) && self.percent(40);
        let is_generator = self.has(Part::Generators) && self.percent(40);
        let function = Function { is_async, is_generator, ..Function::new(&["a"], Vec::new()) };
        let closure = match self.below(6) {
            0 if self.has_edition(2015) && !is_generator => {
                Function { is_arrow: true, ..function }.into()
            }
            1 if self.has_edition(2015) => {
                Expr::Object(vec![Member::Method("m".into(), function)]).dot("m")
            }
            2 if self.has(Part::Classes) => {
                Class { name: None, parent: None, members: Vec::new() }.into()
            }
            _ => function.into(),
        };
        Some(match self.below(3) {
            0 => closure.dot("prototype"),
            _ => path("Object.getPrototypeOf").call([closure]).dot("constructor"),
        })
    }

    /// Operators whose two sides may each be of any type.
    pub fn coercions(&mut self) -> Protocol {
        (name("null"), self.several(&[12], Self::coercion))
    }

    fn coercion(&mut self) -> Expr {
        let family = self.pick(&[ARITHMETIC, BIT_OPERATORS, COMPARISONS]);
        let operator = self.pick(family);
        match self.below(12) {
            0..=3 if self.has(Part::BigInt) => self.wide_operation(operator),
            4 => prefix(self.pick(&["+", "-", "~", "!", "typeof"]), self.operand_of_any_type()),
            // What is no reference is only evaluated.
            6 if self.percent(30) => prefix("delete", observe([self.odd_value()])),
            5 => self.odd_value().op(self.pick(&["in", "instanceof"]), self.odd_value()),
            _ => self.operand_of_any_type().op(operator, self.operand_of_any_type()),
        }
    }

    fn operand_of_any_type(&mut self) -> Expr {
        match self.below(6) {
            0 => self.fresh(Ty::NumberText),
            1 if self.has(Part::BigInt) => self.constant(Ty::Big, Edge::Tame),
            _ => self.odd_value(),
        }
    }
}
