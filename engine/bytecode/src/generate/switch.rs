//! `switch`. Its cases are tested in order, unless they are many and all small integers.

use oxc_ast::ast::SwitchStatement;
use oxc_span::GetSpan;

use super::Generator;
use super::builder::Label;
use super::control::Target;
use crate::{CompareOp, Operand, Predicate, Register};

/// A binary search ends with so many tests for equality at most.
const MAX_IN_A_ROW: usize = 4;

impl<'a> Generator<'a> {
    pub(super) fn switch_statement(&mut self, it: &'a SwitchStatement<'a>) {
        let lhs = self.value(&it.discriminant);
        let tests = it.cases.iter().filter_map(|case| case.test.as_ref());
        let lhs = tests.fold(lhs, |lhs, test| self.hold(lhs, test.span()));
        self.in_scope(it.span, |this| {
            it.cases.iter().for_each(|case| this.hoist_functions(&case.consequent));
            let end = this.code.label();
            let bodies: Vec<_> = it.cases.iter().map(|_| this.code.label()).collect();
            let cases = || it.cases.iter().zip(bodies.iter().copied());
            let default = cases().find(|(case, _)| case.test.is_none()).map_or(end, |it| it.1);
            let tests = || cases().filter_map(|(case, body)| Some((case.test.as_ref()?, body)));
            let integers = tests().map(|(test, body)| Some((this.small_int(test)?, body)));
            match integers.collect::<Option<Vec<_>>>() {
                Some(mut integers) if integers.len() > 2 * MAX_IN_A_ROW => {
                    // The sort is stable, so the first of equal cases still wins.
                    integers.sort_by_key(|case| case.0);
                    integers.dedup_by_key(|case| case.0);
                    this.code.jump_if(lhs, Predicate::Number, false, default);
                    this.bisect(lhs, &integers, default);
                }
                _ => {
                    for (test, body) in tests() {
                        let mark = this.mark();
                        let rhs = this.operand(test);
                        this.jump_on_compare(CompareOp::StrictEqual, lhs, rhs, true, body);
                        this.release(mark);
                    }
                    this.code.jump(default);
                }
            }
            this.in_target(Target::switch(end), |this| {
                for (case, &body) in it.cases.iter().zip(&bodies) {
                    this.code.bind(body);
                    this.statements(&case.consequent);
                }
            });
            this.code.bind(end);
        });
    }

    /// Jumps to the case of a number, among sorted ones.
    fn bisect(&mut self, number: Register, cases: &[(i16, Label)], default: Label) {
        if cases.len() <= MAX_IN_A_ROW {
            for &(int, body) in cases {
                self.jump_on_compare(CompareOp::StrictEqual, number, Operand::Int(int), true, body);
            }
            return self.code.jump(default);
        }
        let ((lower, upper), is_upper) = (cases.split_at(cases.len() / 2), self.code.label());
        self.jump_on_compare(CompareOp::Less, number, Operand::Int(upper[0].0), false, is_upper);
        self.bisect(number, lower, default);
        self.code.bind(is_upper);
        self.bisect(number, upper, default);
    }
}
