//! One operator on a parameter and a constant, for which an optimizer may know a shorter way.
//!
//! Each such identity holds for most values. So the operator, the constant and its side are drawn
//! evenly, and the parameter gets all the edges of its type.

use birdstrike_syntax::ast::{Expr, Token, name, number, prefix};

use super::numbers::{BIT_OPERATORS, COMPARISONS, EXACT_MATH};
use crate::generator::Generator;

const ARITHMETIC: &[Token] = &["+", "-", "*", "/", "%"];
const CONSTANTS: &[f64] =
    &[0.0, 0.0, -0.0, 1.0, -1.0, 2.0, 4.0, 0.5, 32.0, f64::INFINITY, f64::NAN];

impl Generator {
    pub fn identity(&mut self, operand: &Expr) -> Expr {
        let other = if self.percent(10) { operand.clone() } else { number(self.pick(CONSTANTS)) };
        let mut operands = [operand.clone(), other];
        operands.rotate_left(usize::from(self.percent(35)));
        let [left, right] = operands;
        let value = match (self.below(10), self.pick(EXACT_MATH)) {
            (0 | 1, (function, 1, edition)) if self.has_edition(edition) => {
                name("Math").method(function, [operand.clone()])
            }
            (0 | 1, (function, _, edition)) if self.has_edition(edition) => {
                name("Math").method(function, [left, right])
            }
            (2, _) => return left.op(self.pick(BIT_OPERATORS), right),
            (3, _) => {
                let test = left.op(self.pick(COMPARISONS), right);
                return if self.percent(50) { prefix("!", test) } else { test };
            }
            _ => left.op(self.pick(ARITHMETIC), right),
        };
        if self.percent(20) { value.op("|", number(0)) } else { value }
    }
}
