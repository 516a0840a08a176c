//! The script: warms each subject up, then breaks what the optimizer assumed.
//!
//! A call that fails a check at entry runs little optimized code. So most stressing calls keep the
//! warmed types and use boundary values, and widening comes at the end of a round.

use crate::builder::{Builder, Subject};
use crate::churn;
use crate::expr::{Expr, Ty};
use crate::features::Feature;
use crate::fragments::loops;
use crate::literals::{self, boundary, list, tame, wider};

pub fn drive(b: &mut Builder) {
    b.restart_names();
    let subjects = b.subjects.clone();
    for subject in &subjects {
        b.choose.next_slot();
        let mut calls = Calls::new(b, subject);
        let rounds = b.choose.between(1, 2) + i64::from(subjects.len() == 1);
        for round in 0..rounds {
            b.write("");
            calls.round(b, round);
        }
    }
    b.choose.next_slot();
    if b.has(Feature::Loops) && b.choose.percent(40) {
        b.write("\ntry {");
        b.scoped(loops::hot_script_loop);
        b.write("} catch (e) {\nprint(\"threw\");\n}");
    }
}

struct Calls<'s> {
    subject: &'s Subject,
    /// For each parameter that takes references, the ones that it is warmed on.
    references: Vec<Vec<Expr>>,
}

impl<'s> Calls<'s> {
    fn new(b: &mut Builder, subject: &'s Subject) -> Self {
        let pool = |b: &mut Builder, ty: Ty| {
            let count = if ty.is_scalar() { 0 } else { b.choose.pick(&[1, 1, 2, 5]) };
            (0..count).map(|_| reference(b, ty)).collect()
        };
        Calls { subject, references: subject.parameters.iter().map(|&ty| pool(b, ty)).collect() }
    }

    fn round(&mut self, b: &mut Builder, round: i64) {
        b.choose.next_slot();
        self.warm_up(b, round);
        let breaks_first = b.choose.percent(50);
        if breaks_first {
            self.break_state(b);
        }
        for _ in 0..b.choose.between(2, 3) {
            b.choose.next_slot();
            self.stress(b);
        }
        if !breaks_first {
            self.break_state(b);
        }
        b.choose.next_slot();
        if b.has(Feature::Widening) {
            self.widen(b);
        }
    }

    fn arguments(&self, b: &mut Builder, boundary_rate: usize) -> Vec<String> {
        let mut arguments = Vec::new();
        for (&ty, references) in self.subject.parameters.iter().zip(&self.references) {
            let value = match b.choose.pick_if_any(references) {
                Some(reference) => reference,
                None if b.choose.percent(boundary_rate) => boundary(b, ty),
                None => tame(b, ty),
            };
            arguments.push(value.bare);
        }
        arguments
    }

    fn call(&self, arguments: &[String]) -> String {
        format!("run(() => {}({}));", self.subject.name, arguments.join(", "))
    }

    fn call_once(&self, b: &mut Builder, boundary_rate: usize) {
        emit!(b, "{}", self.call(&self.arguments(b, boundary_rate)));
    }

    /// Later rounds warm up for longer, since each deopt delays the next optimization. Warming up
    /// on boundary values gives code that handles them without a deopt.
    fn warm_up(&self, b: &mut Builder, round: i64) {
        let boundary_rate = b.choose.pick(&[0, 0, 0, 40]);
        if round == 0 && b.choose.percent(75) {
            for _ in 0..4 {
                self.call_once(b, boundary_rate);
            }
        } else {
            let mut arguments = self.arguments(b, boundary_rate);
            arguments[0] = b.choose.pick(&["i", "i + 1", "i - 2", "i * 3"]).to_owned();
            let count = b.choose.between(4, 6) + 3 * round;
            emit!(b, "for (let i = 0; i < {count}; i++) {}", self.call(&arguments));
        }
    }

    fn stress(&self, b: &mut Builder) {
        if b.choose.percent(65) {
            return self.call_once(b, 60);
        }
        let mut arguments = self.arguments(b, 40);
        if b.choose.percent(45) {
            // Many mistakes need both operands at an edge.
            let [xs, ys] =
                [0, 1].map(|position| literals::extremes(b, self.subject.parameters[position]));
            arguments.splice(..2, ["u", "v"].map(String::from));
            emit!(b, "for (const u of [{xs}]) for (const v of [{ys}]) {}", self.call(&arguments));
            return;
        }
        let position = b.choose.below(2);
        arguments[position] = "v".to_owned();
        let values = list(b, 5, |b| boundary(b, self.subject.parameters[position]));
        emit!(b, "for (const v of [{values}]) {}", self.call(&arguments));
    }

    /// Changes the heap, between two calls or from inside the next one.
    fn break_state(&self, b: &mut Builder) {
        if b.features.recipe.without_churn {
            return;
        }
        for _ in 0..b.features.emphasis(Feature::Churn).clamp(1, 2) {
            b.choose.next_slot();
            let change = churn::change(b, &self.subject.assumptions);
            if b.has(Feature::Hooks) && b.choose.percent(60) {
                emit!(
                    b,
                    "action = () => {{ {change} }};\ndue = ticks + {};",
                    b.choose.pick(&[1, 1, 1, 2, 2, 3])
                );
            } else {
                b.write(&change);
            }
            self.call_once(b, 0);
        }
    }

    fn widen(&mut self, b: &mut Builder) {
        let mut arguments = self.arguments(b, 10);
        let position = b.choose.below(arguments.len());
        match self.subject.parameters[position] {
            _ if b.choose.percent(10) => arguments.truncate(position),
            ty if ty.is_scalar() => arguments[position] = wider(b, ty).bare,
            _ if b.choose.percent(15) => {
                arguments[position] = b.choose.pick(&["null", "7", "\"abcd\""]).to_owned()
            }
            ty => {
                let newcomer = reference(b, ty);
                arguments[position] = newcomer.bare.clone();
                self.references[position].push(newcomer);
            }
        }
        emit!(b, "{}", self.call(&arguments));
    }
}

/// Mostly a global, so that the parameter aliases what the function reaches by name.
fn reference(b: &mut Builder, ty: Ty) -> Expr {
    match ty {
        Ty::Array if b.choose.percent(35) => literals::array(b),
        Ty::Instance if b.choose.percent(35) => atom!("shapes[{}]", b.choose.below(3)),
        Ty::Object if b.choose.percent(35) => {
            let extra =
                b.choose.pick(&["", "c: 2, ", "d: 3, ", "x: 0, ", "x: 0, y: 0, z: 0, w: 0, "]);
            atom!("{{ {extra}b: {}, a: {} }}", tame(b, Ty::Num), tame(b, Ty::Int))
        }
        _ => b
            .variable(|v| v.ty.fits(ty))
            .expect("a parameter's feature declares a global of its type")
            .read(),
    }
}
