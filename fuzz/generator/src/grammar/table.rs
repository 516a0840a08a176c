//! Many numeric operations in one function, each with a use that decides how it is computed.
//!
//! A wrong lowering needs one operator, on one kind of operands, under one kind of use. Few draws meet
//! all three, so these are drawn by the dozen and share a compilation.

use birdstrike_syntax::ast::{Expr, Stmt, name, number, prefix};

use super::numbers::{ARITHMETIC, BIT_OPERATORS, COMPARISONS, EXACT_MATH};
use super::{Edge, Operation};
use crate::generator::Generator;

use crate::samples;
use crate::scopes::Variable;
use crate::types::Ty;

impl Generator {
    pub fn table_row(&mut self) {
        let (arithmetic, bitwise, math): (Operation, Operation, Operation) =
            (Self::arithmetic, Self::bitwise, Self::math);
        let build = self.pick(&[
            arithmetic,
            arithmetic,
            arithmetic,
            arithmetic,
            bitwise,
            bitwise,
            math,
            math,
            math,
            Self::unary,
            Self::by_constant,
            Self::by_constant,
            Self::by_constant,
        ]);
        if self.percent(10) {
            self.depth = 2;
            let test = self.operation_by(Self::comparison, Ty::Bool);
            self.depth = 0;
            return test.into_iter().for_each(|test| _ = self.bind_with("const", test, Ty::Opaque));
        }
        let ty = self.pick(&[Ty::Int, Ty::Int, Ty::Num]);
        self.depth = self.pick(&[1, 2, 2]);
        let drawn = Vec::from_iter((0..2).filter_map(|_| self.operation_by(build, ty)));
        let drawn =
            drawn.into_iter().max_by_key(|it| samples::interest(&samples::of(it, &self.scopes)));
        self.depth = 2;
        if let Some(value) = drawn {
            self.row_of(value, ty);
        }
        self.depth = 0;
    }

    pub fn constant_operation(&mut self) -> Expr {
        let kind = self.below(16);
        let mut constant = |types: &[Ty]| {
            let edge = self.pick(&[Edge::Mild, Edge::Extreme, Edge::Boundary]);
            let ty = self.pick(types);
            self.constant(ty, edge)
        };
        let types: &[Ty] =
            if kind.is_multiple_of(4) { &[Ty::Any] } else { &[Ty::Int, Ty::Int, Ty::Num] };
        let (left, right) = (constant(types), constant(types));
        match (kind, self.pick(EXACT_MATH)) {
            (0..=4, _) => left.op(self.pick(BIT_OPERATORS), right),
            (5..=7, (function, arity, edition)) if self.has_edition(edition) => {
                name("Math").method(function, [left, right].into_iter().take(arity))
            }
            (8..=9, _) => left.op(self.pick(COMPARISONS), right),
            (10, _) => prefix(self.pick(&["-", "~", "!", "+", "typeof"]), left),
            _ => left.op(self.pick(ARITHMETIC), right),
        }
    }

    /// A condition that holds in one call only, so that its branch is still cold when that comes.
    /// It is a call in which the value is no plain int32, if there is one.
    fn one_call(&mut self, samples: &[f64]) -> Expr {
        let is_odd =
            |&lane: &usize| f64::from(samples[lane] as i32).to_bits() != samples[lane].to_bits();
        let odd = Vec::from_iter((0..samples.len()).filter(is_odd));
        let lane = self.choose.pick_if_any(&odd).unwrap_or_else(|| self.below(samples.len()));
        let [x, y] = ["x", "y"]
            .map(|id| name(id).op("===", number(samples::of(&name(id), &self.scopes)[lane])));
        x.op("&", y)
    }

    /// An operation that may be replaced by a cheaper one, if the range of its left side allows.
    fn by_constant(&mut self, ty: Ty) -> Option<Expr> {
        let operator =
            self.pick(&["/", "/", "/", "%", "%", "*", "*", "+", "-", "&", "|", "<<", ">>", ">>>"]);
        Some(self.bounded(ty).op(operator, self.special_operand(ty)))
    }

    fn row_of(&mut self, value: Expr, ty: Ty) {
        let samples = samples::of(&value, &self.scopes);
        let result = Variable {
            samples: Some(samples.clone()),
            may_be_joined: true,
            ..Variable::new(&self.fresh_name("v"), ty)
        };
        let read = || result.read();
        let (mut uses, kind) = (Vec::new(), self.below(16));
        match kind {
            0..=3 => uses = self.edge_tests(&read(), &samples),
            4..=12 => uses.push(self.truncation(read())),
            13 => uses.push(read().op(self.pick(COMPARISONS), self.operand(ty))),
            _ => {}
        }
        let is_used = !uses.is_empty();
        let mut declared = vec![read().assign(value)];
        self.scopes.add(Variable { is_used, ..result.clone() });
        for value in uses {
            let variable = Variable::new(&self.fresh_name("v"), Ty::Opaque);
            declared.push(variable.read().assign(value));
            self.scopes.add(variable);
        }
        let keyword = self.lexical("const");
        match self.out.last_mut() {
            Some(Stmt::Declare("const", earlier)) if earlier.len() < 5 => earlier.extend(declared),
            _ => self.emit(Stmt::Declare(keyword, declared)),
        }
        if is_used && self.percent(if kind > 3 { 35 } else { 4 }) {
            let test = self.one_call(&samples);
            self.observe_if(test, vec![read()]);
        }
    }
}
