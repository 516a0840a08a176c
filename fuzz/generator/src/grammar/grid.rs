//! Tests of the types that an optimizer gives to numeric operations.
//!
//! A typing rule has a case for each way in which a result comes about: a NaN from two infinities,
//! a -0 from two integers, a greatest value from the inside of two ranges. So the generator works
//! out each operation on a grid of operands with known ranges, sorts the pairs by what happens, and
//! draws the rare outcomes as often as the common.

use std::collections::BTreeMap;
use std::rc::Rc;

use birdstrike_syntax::ast::{Expr, Stmt, Token, name, number};

use super::numbers::{BIT_OPERATORS, EXACT_MATH};
use crate::generator::Generator;
use crate::samples::{self, Outcome};
use crate::scopes::Variable;
use crate::types::Ty;

const OPERANDS_A_SIDE: usize = 10;
const OPERATIONS: usize = 40;
/// So many results of tests are printed as one number.
const TESTS_IN_A_WORD: usize = 16;

type Operand = (Expr, Rc<[f64]>);

impl Generator {
    pub fn grid(&mut self) {
        let sides = ["x", "y"].map(|input| self.operands_from(input));
        let mut tests = Vec::new();
        for _ in 0..OPERATIONS / 8 {
            let mut declared = Vec::new();
            for _ in 0..8 {
                self.choose.next_slot();
                let (operation, values) = self.cell(&sides);
                let result = name(&self.fresh_name("v"));
                declared.push(result.clone().assign(operation));
                tests.extend(self.edge_tests(&result, &values));
            }
            self.emit(Stmt::Declare(self.lexical("const"), declared));
        }
        for tests in tests.chunks(TESTS_IN_A_WORD) {
            let bits = tests.iter().zip(0..).map(|(test, bit)| test.clone().op("<<", number(bit)));
            let word = bits.reduce(|word, bit| word.op("|", bit)).expect("a chunk is not empty");
            self.bind_with("const", word, Ty::Opaque);
        }
    }

    fn operands_from(&mut self, input: &str) -> Vec<Operand> {
        let (mut operands, mut declared) = (Vec::new(), Vec::new());
        // With one variable in sight, all are made from it.
        let variables = std::mem::take(&mut self.scopes.innermost().variables);
        self.scopes
            .innermost()
            .variables
            .extend(variables.iter().filter(|it| it.name == input).cloned());
        for position in 0..OPERANDS_A_SIDE {
            let value = self.bounded(if position % 5 < 3 { Ty::Int } else { Ty::Num });
            let variable = Variable::new(&self.fresh_name("v"), Ty::Num);
            operands.push((variable.read(), samples::of(&value, &self.scopes)));
            declared.push(variable.read().assign(value));
        }
        self.scopes.innermost().variables = variables;
        self.emit(Stmt::Declare(self.lexical("const"), declared));
        operands
    }

    /// An operation, with what it gives in each call.
    fn cell(&mut self, sides: &[Vec<Operand>; 2]) -> Operand {
        let (operator, arity): (Token, usize) = match (self.below(8), self.pick(EXACT_MATH)) {
            (0..=2, (function, arity, edition)) if self.has_edition(edition) => (function, arity),
            (3..=5, _) => (self.pick(BIT_OPERATORS), 2),
            _ => (self.pick(&["+", "-", "*", "/", "%"]), 2),
        };
        let pairs = sides[0].iter().flat_map(|x| sides[1].iter().map(move |y| vec![x, y]));
        let all = match arity {
            1 => Vec::from_iter(sides.iter().flatten().map(|it| vec![it])),
            _ => Vec::from_iter(pairs),
        };
        let mut by_outcome = BTreeMap::<Outcome, Vec<_>>::new();
        for operands in all {
            let lanes = Vec::from_iter(operands.iter().map(|it| &*it.1));
            let (values, outcome) = samples::outcome(operator, &lanes);
            by_outcome.entry(outcome).or_default().push((operands, values));
        }
        let groups = Vec::from_iter(by_outcome);
        let (_, group) = self.choose.weighted(&groups, |(outcome, _)| outcome.weight());
        let (operands, values) = self.pick(group);
        let operands = Vec::from_iter(operands.iter().map(|it| it.0.clone()));
        let operation = match &operands[..] {
            [left, right] if !operator.starts_with(char::is_alphabetic) => {
                left.clone().op(operator, right.clone())
            }
            _ => name("Math").method(operator, operands),
        };
        (operation, values)
    }

    /// Tests that hold in some calls, and in none if the value's type were a little narrower.
    pub fn edge_tests(&mut self, value: &Expr, values: &[f64]) -> Vec<Expr> {
        let [least, greatest] = samples::extremes(values);
        let mut tests = vec![
            value.clone().op(self.pick(&["<=", ">"]), number(least)),
            value.clone().op(self.pick(&[">=", "<"]), number(greatest)),
        ];
        tests.extend(samples::has_minus_zero(values).then(|| self.minus_zero_test(value.clone())));
        tests.extend(samples::has_nan(values).then(|| self.nan_test(value.clone())));
        tests
    }
}
