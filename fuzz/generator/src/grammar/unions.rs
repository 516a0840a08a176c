//! Operations on the smallest types that are not constants, as in `(x ? -0 : 1) % (y ? 0 : 3)`.
//!
//! An optimizer knows all about such operands, so its rules for -0, NaN and the ends of a range all
//! apply. A type that is too narrow changes no result by itself. So each result goes into an
//! operation that an optimizer would fold or simplify by that type.

use birdstrike_syntax::ast::{Expr, Token, name, number, path, prefix};

use super::numbers::{BIT_OPERATORS, EXACT_MATH};
use crate::generator::Generator;
use crate::samples;

const SMALL: &[f64] = &[0.0, -0.0, 1.0, -1.0];
const EDGES: &[f64] = &[
    2.0,
    -2.0,
    0.5,
    -0.5,
    -1.5,
    31.0,
    32.0,
    f64::NAN,
    f64::INFINITY,
    f64::NEG_INFINITY,
    5e-324,
    -5e-324,
    2147483647.0,
    -2147483648.0,
    2147483648.0,
    4294967295.0,
    9007199254740991.0,
    -9007199254740991.0,
    1e308,
];
/// Inexact functions, which still have to give a zero or NaN back as it is.
const ZERO_KEEPING: &[&str] =
    &["sin", "tan", "asin", "atan", "sinh", "tanh", "asinh", "atanh", "expm1", "log1p", "cbrt"];
/// Of so many pairs of operands, the rarest outcome is the likeliest to be kept.
const DRAWS: usize = 5;

/// Its value when its parameter is truthy, and when it is not.
type Union = [f64; 2];

impl Generator {
    /// An expression in `x` and `y`.
    pub fn use_of_unions(&mut self) -> Expr {
        self.choose.next_slot();
        if self.has_edition(2015) && self.percent(6) {
            let union = [(); 2].map(|()| self.pick(&[0.0, -0.0, -0.0, f64::NAN]));
            let value = name("Math").method(self.pick(ZERO_KEEPING), [self.spell("x", union)]);
            return self.use_by_type(value, &union);
        }
        let (operator, arity): (Token, usize) = match (self.below(10), self.pick(EXACT_MATH)) {
            (0..=2, (function, arity, edition)) if self.has_edition(edition) => (function, arity),
            (3, _) => (self.pick(BIT_OPERATORS), 2),
            (4, _) if self.percent(40) => (self.pick(&["-", "~"]), 1),
            _ => (self.pick(&["+", "-", "*", "/", "%"]), 2),
        };
        let draws = Vec::from_iter((0..DRAWS).map(|_| {
            let [x, y] = [(); 2].map(|()| self.union());
            let lanes = [[x[0], x[0], x[1], x[1]], [y[0], y[1], y[0], y[1]]];
            let (values, outcome) =
                samples::outcome(operator, &[&lanes[0][..], &lanes[1]][..arity]);
            (x, y, outcome.weight() * (1 + samples::interest(&values)), values)
        }));
        let (x, y, _, values) = self.choose.weighted(&draws, |draw| draw.2);
        let (x, y) = (self.spell("x", *x), self.spell("y", *y));
        let value = match (operator.starts_with(char::is_alphabetic), arity) {
            (true, _) => name("Math").method(operator, [x, y].into_iter().take(arity)),
            (false, 1) => prefix(operator, x),
            (false, _) => x.op(operator, y),
        };
        self.use_by_type(value, values)
    }

    fn union(&mut self) -> Union {
        let [first, second] = [(); 2].map(|()| {
            let values = self.pick(&[SMALL, EDGES]);
            self.pick(values)
        });
        [first, if self.percent(30) { first } else { second }]
    }

    fn spell(&mut self, parameter: &str, union: Union) -> Expr {
        // `NaN` and `Infinity` are globals, which not every engine takes for constants.
        let [first, second] = union.map(|value| match value {
            _ if value.is_finite() => number(value),
            _ if value.is_nan() => number(0).op("/", number(0)),
            _ => number(value.signum()).op("/", number(0)),
        });
        if union[0].to_bits() == union[1].to_bits() {
            first
        } else {
            name(parameter).select(first, second)
        }
    }

    fn use_by_type(&mut self, value: Expr, values: &[f64]) -> Expr {
        match self.below(10) {
            0..=3 if samples::has_minus_zero(values) => self.minus_zero_test(value),
            0..=2 if samples::has_nan(values) => self.nan_test(value),
            0..=3 => {
                let tests = self.edge_tests(&value, values);
                self.pick(&tests)
            }
            4 | 5 => name("Math").method(self.pick(&["abs", "abs", "floor", "round"]), [value]),
            6 if self.has_edition(2015) => {
                let test = self.pick(&["Number.isInteger", "Number.isFinite", "Math.sign"]);
                path(test).call([value])
            }
            7 => prefix(self.pick(&["!", "-"]), value),
            _ => value.op(self.pick(&["===", "<", "+", "-", "*", "|", ">>>"]), number(0)),
        }
    }
}
