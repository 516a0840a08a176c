//! Operations on numbers, and tests of their results.

use birdstrike_syntax::ast::{Expr, Stmt, Token, name, number, path, prefix, string};

use super::Edge;
use crate::generator::{Assumption, Generator};
use crate::samples;
use crate::swarm::Topic;
use crate::types::Ty;

pub const BIT_OPERATORS: &[Token] = &["&", "|", "^", "<<", ">>", ">>>"];
pub const COMPARISONS: &[Token] =
    &["<", "<=", ">", ">=", "<", "<=", ">", ">=", "===", "!==", "==", "!="];
pub const ARITHMETIC: &[Token] = &["+", "+", "+", "-", "-", "*", "*", "*", "/", "/", "%", "%"];
/// The functions whose results the standard fixes, with their arities and editions.
pub const EXACT_MATH: &[(&str, usize, u16)] = &[
    ("abs", 1, 2009),
    ("abs", 1, 2009),
    ("ceil", 1, 2009),
    ("floor", 1, 2009),
    ("round", 1, 2009),
    ("sqrt", 1, 2009),
    ("min", 2, 2009),
    ("max", 2, 2009),
    ("min", 2, 2009),
    ("max", 2, 2009),
    ("trunc", 1, 2015),
    ("sign", 1, 2015),
    ("fround", 1, 2015),
    ("clz32", 1, 2015),
    ("imul", 2, 2015),
];

fn is(value: Expr, other: Expr) -> Expr {
    path("Object.is").call([value, other])
}

impl Generator {
    /// An operand about which an optimizer knows nothing, something or everything.
    pub fn operand(&mut self, ty: Ty) -> Expr {
        let ty = if ty == Ty::Num { self.pick(&[Ty::Num, Ty::Num, Ty::Int]) } else { ty };
        if self.percent(self.swarm.bounded_rate) {
            return self.bounded(ty);
        }
        match self.below(14) {
            4 if self.is_on(Topic::Hooks) => self.leaf(Ty::Hooked),
            5 if self.percent(8) => self.numeral(),
            6 if self.wants(Topic::Values, 80) => self.expr(Ty::Any),
            _ => self.expr(ty),
        }
    }

    fn operands(&mut self, ty: Ty) -> (Expr, Expr) {
        let left = self.operand(ty);
        match self.below(16) {
            0 => (left.clone(), left),
            1..=3 => (left, self.special_operand(ty)),
            5 => (self.special_operand(ty), left),
            _ => (left, self.operand(ty)),
        }
    }

    /// A constant for which an operation may be replaced by a cheaper one.
    pub fn special_operand(&mut self, ty: Ty) -> Expr {
        match self.below(8) {
            0..=2 => number(self.pick(&[0.0, 0.0, 1.0, -1.0, -0.0, 2.0])),
            3 | 4 => number(self.pick(&[2, 4, 8, 16, 32, 256, 65536, 1 << 30, -2, -4, i32::MIN])),
            5 => number(self.pick(&[3, 5, 6, 7, 10, 31, 33, 255, -3])),
            _ => self.literal(ty),
        }
    }

    /// A number whose range, or whose lack of NaN or -0, follows from its text.
    pub fn bounded(&mut self, ty: Ty) -> Expr {
        if ty == Ty::Int {
            return self.small_range();
        }
        match self.below(4) {
            0 | 1 => {
                let edges = [(); 2].map(|()| {
                    self.pick(&[Edge::Extreme, Edge::Extreme, Edge::Mild, Edge::Boundary])
                });
                let [yes, no] = edges.map(|edge| self.constant(Ty::Num, edge));
                self.parity().select(yes, no)
            }
            2 if self.percent(25) => self.literal(Ty::Int).op("/", self.small_range()),
            2 => self.small_range().op(self.pick(&["*", "/", "-", "+"]), self.literal(Ty::Num)),
            _ => prefix("+", self.leaf(Ty::Num)),
        }
    }

    pub fn ranged(&mut self, _: Ty) -> Option<Expr> {
        Some(self.small_range())
    }

    fn small_range(&mut self) -> Expr {
        let source = self.number_variable(Ty::Int);
        let mask = self.pick(&[1, 2, 3, 3, 4, 7, 7, 8, 15, 255, 65535, i32::MAX, 5, 6]);
        match self.below(19) {
            16 => source.op("&", number(mask)).op("+", number(self.pick(&[1, 2, 3]))),
            17 => source
                .op(">>>", number(self.pick(&[0, 1])))
                .op("%", number(self.pick(&[3, 5, 6, 9]))),
            0 | 1 => source.op("&", number(mask)),
            2..=4 => {
                let offset = self.pick(&[1, 2, 4, (mask >> 1) + 1, mask]);
                source.op("&", number(mask)).op(self.pick(&["-", "-", "+"]), number(offset))
            }
            5 => source.op("&", number(mask & 15)).op("+", self.constant(Ty::Int, Edge::Boundary)),
            6 | 7 => {
                source.op(self.pick(&[">>", ">>>"]), number(self.pick(&[1, 16, 28, 29, 30, 31])))
            }
            8 | 9 => source.op("|", number(0)),
            10 | 11 => source.op(">>>", number(0)),
            12 => source
                .op(self.pick(&["|", ">>>"]), number(0))
                .op("%", number(self.pick(&[2, 3, 4, 5, 6, 8]))),
            13 => {
                let low = name("Math").method("max", [source.op("|", number(0)), number(-mask)]);
                name("Math").method("min", [low, self.literal(Ty::Int)])
            }
            _ => self.parity().select(self.literal(Ty::Int), self.literal(Ty::Int)),
        }
    }

    /// A variable if there is one, since an operation on constants is folded at once.
    pub fn number_variable(&mut self, ty: Ty) -> Expr {
        // The further a value is from the inputs, the fewer of their edge cases it still has.
        let input = if self.percent(self.swarm.bounded_rate) {
            // Two operands that come from one input meet in few combinations.
            let last = self.section.last_input.clone();
            let other = self.variable(|it| it.ty.fits(ty) && it.is_input() && it.name != last);
            other.or_else(|| self.variable(|it| it.ty.fits(ty) && it.is_input()))
        } else {
            None
        };
        let input = input.or_else(|| self.variable(|it| it.ty.fits(ty) && it.varies()));
        input.map_or_else(|| self.literal(ty), |it| it.read())
    }

    /// A condition that goes both ways while a function warms up.
    pub fn parity(&mut self) -> Expr {
        let is_input = |name: &str| matches!(name, "x" | "y") || name.starts_with(['i', 'q']);
        let input = self.variable(|it| it.ty == Ty::Int && is_input(&it.name));
        let input = input.map_or_else(|| self.number_variable(Ty::Num), |it| it.read());
        input.op("&", number(self.pick(&[1, 1, 1, 2])))
    }

    /// A condition that is false for tame values, and true for some others.
    pub fn cold_condition(&mut self) -> Expr {
        let input = self.variable(|it| it.ty.is_number() && it.is_input());
        let input = input.map_or_else(|| self.number_variable(Ty::Num), |it| it.read());
        let (operator, limit) =
            self.pick(&[("<", 0), ("<", 0), ("<=", 0), (">", 9), ("===", 0), ("===", -1)]);
        input.op(operator, number(limit))
    }

    pub fn arithmetic(&mut self, ty: Ty) -> Option<Expr> {
        if self.wants(Topic::Math, 7) || self.percent(1) {
            // Most other powers are not exact.
            let bases = [
                -0.0,
                -0.0,
                0.0,
                f64::INFINITY,
                f64::NEG_INFINITY,
                f64::NEG_INFINITY,
                f64::NAN,
                1.0,
                -1.0,
                4.0,
                0.25,
            ];
            let [yes, no] = [(); 2].map(|()| number(self.pick(&bases)));
            let left =
                if self.percent(4) { self.operand(Ty::Num) } else { self.parity().select(yes, no) };

            let exponent = number(self.pick(&[0.0, 1.0, 2.0, 0.5, 0.5, -1.0, -0.5]));
            return Some(match self.has_edition(2016) && self.percent(60) {
                true => left.op("**", exponent),
                false => name("Math").method("pow", [left, exponent]),
            });
        }
        let (left, right) = self.operands(ty);
        Some(left.op(self.pick(ARITHMETIC), right))
    }

    pub fn bitwise(&mut self, _: Ty) -> Option<Expr> {
        let ty = self.pick(&[Ty::Int, Ty::Int, Ty::Int, Ty::Num]);
        let (left, right) = self.operands(ty);
        Some(left.op(self.pick(BIT_OPERATORS), right))
    }

    pub fn unary(&mut self, ty: Ty) -> Option<Expr> {
        Some(prefix(self.pick(&["-", "-", "-", "+", "~"]), self.operand(ty)))
    }

    /// Arithmetic of which only the low 32 bits are needed.
    pub fn truncated(&mut self, _: Ty) -> Option<Expr> {
        let ty = self.pick(&[Ty::Int, Ty::Int, Ty::Num]);
        let value = self.arithmetic(ty)?;
        Some(self.truncation(value))
    }

    pub fn truncation(&mut self, mut value: Expr) -> Expr {
        if self.percent(30) {
            value = value.op(self.pick(&["+", "+", "-", "*"]), self.operand(Ty::Int));
        }
        match self.below(8) {
            0..=3 => value.op("|", number(0)),
            4 => value.op(">>>", number(0)),
            5 => prefix("~", value),
            _ => value.op(self.pick(BIT_OPERATORS), self.special_operand(Ty::Int)),
        }
    }

    pub fn math(&mut self, ty: Ty) -> Option<Expr> {
        let (function, arity, edition) = self.pick(EXACT_MATH);
        if !self.has_edition(edition) {
            return None;
        }
        let rounds = matches!(function, "ceil" | "floor" | "round" | "trunc" | "fround");
        let ty = if rounds && self.percent(85) { Ty::Num } else { ty };
        let counts: &[usize] = if arity == 1 { &[1] } else { &[2, 2, 2, 2, 1, 1, 3, 3] };
        let counts = if self.percent(3) { &[0, 1, 2, 4] } else { counts };
        self.assume(Assumption::Builtin(name("Math"), function.into()));
        Some(name("Math").method(function, self.several(counts, |g| g.operand(ty))))
    }

    /// An operation in which a later operand assigns an earlier one.
    pub fn assigning_operand(&mut self, ty: Ty) -> Option<Expr> {
        let place = self.assignable(ty)?;
        let store = self.store(place.clone(), ty);
        let operator = self.pick(&["+", "-", "*", "&", "<<"]);
        Some(match self.below(4) {
            0 => store.op(operator, place),
            1 => place.update("-=", store),
            _ => place.op(operator, store),
        })
    }

    /// An effect that must not happen twice, between two operations that may deoptimize.
    pub fn update_between(&mut self, ty: Ty) -> Option<Expr> {
        let locals = Vec::from_iter(self.scopes.locals().map(|it| it.name.clone()));
        let outer =
            self.variable(|it| it.is_assignable && it.ty.is_number() && !locals.contains(&it.name));
        let place = outer.map(|it| it.read()).or_else(|| self.place())?;
        let update =
            if self.percent(50) { prefix("++", place) } else { place.update("-=", self.leaf(ty)) };
        let before = self.number_variable(ty).op(self.pick(&["*", "-"]), self.leaf(ty));
        Some(before.op("-", update).op(self.pick(&["+", "-", "*"]), self.number_variable(ty)))
    }

    pub fn comparison(&mut self, _: Ty) -> Option<Expr> {
        let ty = self.pick(&[Ty::Int, Ty::Num]);
        let (left, right) = self.operands(ty);
        let comparison = left.op(self.pick(COMPARISONS), right);
        Some(if self.percent(35) { prefix("!", comparison) } else { comparison })
    }

    pub fn number_test(&mut self, _: Ty) -> Option<Expr> {
        let value = self.number_variable(Ty::Num);
        Some(self.test_of(value))
    }

    /// A test that an optimizer would fold if it had the wrong type for `value`. It asks for what
    /// the samples show to happen, where they show something special.
    pub fn test_of(&mut self, value: Expr) -> Expr {
        let samples = samples::of(&value, &self.scopes);
        let has_minus_zero = samples::has_minus_zero(&samples);
        let has_nan = samples::has_nan(&samples);

        if self.percent(if has_minus_zero { 35 } else { 6 }) {
            return self.minus_zero_test(value);
        }
        if self.percent(if has_nan { 35 } else { 4 }) {
            return self.nan_test(value);
        }
        let [least, greatest] = samples::extremes(&samples);
        let (operator, limit) = match self.below(16) {
            0..=4 => (self.pick(&["<=", ">", "==="]), least),
            5..=9 => (self.pick(&[">=", "<", "==="]), greatest),
            10 if self.has_edition(2015) => {
                let test = self.pick(&["isInteger", "isSafeInteger", "isFinite"]);
                return name("Number").method(test, [value]);
            }
            11 if self.has_edition(2015) => return is(value, self.operand(Ty::Num)),
            12 => return value.clone().op("===", value.op("|", number(0))),
            13 if self.percent(50) => return prefix("!", value),
            13 => return prefix("typeof", value).op("===", string("number")),
            _ => (self.pick(COMPARISONS), self.pick(&samples)),
        };

        self.section.constants.push(limit);
        value.op(operator, number(limit))
    }

    pub fn minus_zero_test(&mut self, value: Expr) -> Expr {
        match self.has_edition(2015) && self.percent(75) {
            true => is(value, number(-0.0)),
            false => number(1).op("/", value).op("<", number(0)),
        }
    }

    pub fn nan_test(&mut self, value: Expr) -> Expr {
        match self.below(4) {
            0 if self.has_edition(2015) => is(value, number(f64::NAN)),
            1 if self.has_edition(2015) => path("Number.isNaN").call([value]),
            2 => value.clone().op("===", value),
            _ => value.clone().op("!==", value),
        }
    }

    /// An operation, and some uses of its result that each need another part of it.
    pub fn chain(&mut self) -> Option<()> {
        let (value, ty) = self.operation(Some(Ty::Num))?;
        let result = self.bind_with("const", value, ty);
        let use_kind = self.below(8);
        for _ in 0..self.pick(&[1, 1, 2, 3]) {
            self.depth += 1;
            let (value, ty) = match use_kind {
                0..=3 => (self.test_of(result.read()), Ty::Bool),
                4 | 5 => (self.truncation(result.read()), Ty::Int),
                6 => (result.read().op(self.pick(COMPARISONS), self.operand(ty)), Ty::Bool),
                _ => (result.read().op(self.pick(ARITHMETIC), self.operand(ty)), ty),
            };
            self.depth -= 1;
            if self.percent(20) {
                let test = self.cold_condition();
                self.observe_if(test, vec![result.read()]);
            }
            self.bind_with("const", value, ty);
        }
        self.scopes.mark_used(&result.name);
        Some(())
    }

    /// A test, statements that can rely on it, and the test again where they no longer can.
    pub fn guard(&mut self) -> Option<()> {
        if !self.may_nest() {
            return None;
        }
        let value = self.number_variable(Ty::Int);
        let limit = self.operand(Ty::Int);
        let test = value.clone().op(self.pick(COMPARISONS), limit.clone());
        self.scopes.innermost().recent.push((test.clone(), Ty::Bool));
        let [yes, no] = [1, self.below(2)].map(|count| {
            self.block(|g| {
                g.statements(&[0, count]);
                for _ in 0..count {
                    let (operator, step) = (g.pick(COMPARISONS), g.pick(&[0, 0, 1, -1]));
                    let value =
                        if step == 0 { value.clone() } else { value.clone().op("+", number(step)) };
                    g.bind(value.op(operator, limit.clone()), Ty::Bool);
                }
            })
        });
        self.emit(Stmt::If(test.clone(), yes, no));
        self.bind(test, Ty::Bool);
        Some(())
    }
}
