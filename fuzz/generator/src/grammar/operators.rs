//! Operators on values that need not be numbers.

use birdstrike_syntax::ast::{Expr, name, path, prefix, string};

use super::numbers::{ARITHMETIC, BIT_OPERATORS, COMPARISONS};
use crate::generator::Generator;
use crate::swarm::Topic;
use crate::types::Ty;

const TYPE_NAMES: &[&str] =
    &["number", "string", "undefined", "object", "function", "boolean", "symbol", "bigint"];

impl Generator {
    /// An earlier operation again, as it was or with one difference. An optimizer has to tell
    /// whether the two are the same, whatever has run between them.
    pub fn echo(&mut self, ty: Ty) -> Option<Expr> {
        let is_short = |expr: &Expr| expr.to_string().len() < 50;
        let recent = self.scopes.recent().filter(|it| it.1.fits(ty) && is_short(&it.0));
        let recent = Vec::from_iter(recent.map(|it| it.0.clone()));
        Some(match (self.choose.pick_if_any(&recent)?, self.below(4)) {
            (Expr::Binary(left, operator, right), 0) if !matches!(operator, "in" | "**") => {
                Expr::Binary(right, operator, left)
            }
            (Expr::Binary(left, operator, right), 1 | 2) => {
                let families = [&ARITHMETIC[3..], BIT_OPERATORS, COMPARISONS];
                let family = families.into_iter().find(|family| family.contains(&operator));
                Expr::Binary(left, family.map_or(operator, |it| self.pick(it)), right)
            }
            (same, _) => same,
        })
    }

    pub fn condition(&mut self) -> Expr {
        match self.below(16) {
            0..=5 => self.parity(),
            6 | 7 => self.cold_condition(),
            8 => self.expr(Ty::Any),
            9 if self.depth < 2 => {
                self.operation_by(Self::logical, Ty::Bool).unwrap_or(name("true"))
            }
            _ => self.operation(Some(Ty::Bool)).map_or_else(|| self.parity(), |it| it.0),
        }
    }

    pub fn conditional(&mut self, ty: Ty) -> Option<Expr> {
        let test = if self.depth < 2 { self.condition() } else { self.parity() };
        Some(test.select(self.expr(ty), self.expr(ty)))
    }

    /// If the operation deoptimizes, the operands before it are in the frame.
    pub fn after_checkpoint(&mut self, ty: Ty) -> Option<Expr> {
        Some(crate::prelude::checkpoint().then(self.arithmetic(ty)?))
    }

    pub fn logical(&mut self, ty: Ty) -> Option<Expr> {
        let operators = if self.has_edition(2020) { 3 } else { 2 };
        let operator = self.pick(&["&&", "||", "??"][..operators]);
        let operand = |g: &mut Self| if ty == Ty::Bool { g.condition() } else { g.expr(ty) };
        let (left, right) = (operand(self), operand(self));
        Some(if self.percent(10) { left.then(right) } else { left.op(operator, right) })
    }

    /// A value of some type, which may be known to an optimizer or be one of two.
    fn some_value(&mut self) -> Expr {
        match self.below(8) {
            0 | 1 => self.parity().select(self.literal(Ty::Any), self.leaf(Ty::Any)),
            2 => self.literal(Ty::Any),
            3 => {
                let ty =
                    self.pick(&[Ty::Obj, Ty::Arr, Ty::Hooked, Ty::Str, Ty::Bool, Ty::Big, Ty::Sym]);
                if self.has_type(ty) { self.expr(ty) } else { name("null") }
            }
            _ => self.expr(Ty::Any),
        }
    }

    pub fn value_test(&mut self, _: Ty) -> Option<Expr> {
        let value = if self.percent(20) { self.leaf(Ty::Opaque) } else { self.some_value() };
        let equality = self.pick(&["===", "!==", "==", "!="]);
        Some(match self.below(10) {
            0 | 1 => prefix("typeof", value).op(equality, string(self.pick(TYPE_NAMES))),
            2 => value.op(equality, name(self.pick(&["null", "undefined"]))),
            3 => prefix("!", value),
            4 if self.has_edition(2015) => path("Object.is").call([value, self.some_value()]),
            5 => path(self.pick(&["Array.isArray", "Boolean"])).call([value]),
            6 => value.op("===", self.some_value()),
            _ => self.some_value().op(self.pick(COMPARISONS), self.some_value()),
        })
    }

    pub fn mixed_operation(&mut self, ty: Ty) -> Option<Expr> {
        let value = self.some_value();
        Some(match (ty, self.below(3)) {
            (Ty::Str, 0) => name("String").call([value]),
            (Ty::Str, _) => prefix("typeof", value),
            (Ty::Int, _) => value.op(self.pick(BIT_OPERATORS), self.some_value()),
            (Ty::Num, 0) => prefix(self.pick(&["+", "-", "~"]), value),
            (Ty::Num, 1) => {
                name(self.pick(&["Number", "parseInt", "parseFloat", "isNaN", "isFinite"]))
                    .call([value])
            }
            (Ty::Num, _) => value.op(self.pick(&ARITHMETIC[3..]), self.some_value()),
            _ => value.op("+", self.some_value()),
        })
    }

    pub fn concatenation(&mut self, _: Ty) -> Option<Expr> {
        let other = self.pick(&[Ty::Str, Ty::Str, Ty::Int, Ty::Num, Ty::Any]);
        let (text, other) = (self.expr(Ty::Str), self.expr(other));
        Some(match self.below(8) {
            0 | 1 if self.has_edition(2015) => {
                let raw =
                    Vec::from_iter((0..3).map(|_| self.pick(&["", "", "a", "\\n", "\\u20ac"])));
                let tag = self.percent(20).then(|| Box::new(path("String.raw")));
                Expr::Template { tag, raw, values: vec![other, text] }
            }
            2 => string("").op("+", other),
            3 | 4 => other.op("+", text),
            _ => text.op("+", other),
        })
    }

    pub fn string_operation(&mut self, ty: Ty) -> Option<Expr> {
        let text = self.expr(Ty::Str);
        let index = self.load_index(&text);
        Some(match (ty, self.below(4)) {
            (Ty::Bool, _) => text.op(self.pick(COMPARISONS), self.expr(Ty::Str)),
            (Ty::Int, 0) if self.percent(30) => text.op("+", string("")).dot("length"),
            (Ty::Int, 0) => text.dot("length"),
            (Ty::Int, 1) if self.has_edition(2015) => text.method("codePointAt", [index]),
            (Ty::Int, _) => text.method("charCodeAt", [index]),
            (_, 0) => text.method("charAt", [index]),
            (_, 1) => path("String.fromCharCode").call([self.expr(Ty::Int)]),
            _ => text.at(index),
        })
    }

    pub fn symbol_operation(&mut self, ty: Ty) -> Option<Expr> {
        let symbol = self.leaf(Ty::Sym);
        Some(match ty {
            Ty::Sym => self.parity().select(symbol, self.fresh(Ty::Sym)),
            Ty::Bool if self.percent(50) => symbol.op("in", self.expr(Ty::Obj)),
            Ty::Bool => symbol.op("===", self.expr(Ty::Sym)),
            _ => self.expr(Ty::Obj).at(symbol),
        })
    }

    /// Runs the program's own code in the middle of an expression.
    pub fn hook(&mut self, ty: Ty) -> Option<Expr> {
        Some(match self.below(8) {
            0 => prefix(self.pick(&["+", "-", "~"]), self.leaf(Ty::Hooked)),
            1 => self.leaf(Ty::Hooked).op(self.pick(ARITHMETIC), self.expr(ty)),
            2 if self.is_on(Topic::Objects) || self.is_on(Topic::Prototypes) => {
                self.inherited_load(ty)?
            }
            3 | 4 => self.tick().then(self.expr(ty)),
            _ => self.tick(),
        })
    }

    pub fn tick(&mut self) -> Expr {
        self.section.ticks = true;
        self.spend(2);
        crate::prelude::tick()
    }
}
