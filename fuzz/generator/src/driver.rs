//! The script: warms each subject up, then breaks what the optimizer assumed.
//!
//! Compiling is most of what a program costs, and optimized code lasts only until its first failed
//! check. So a round starts with the calls that are least likely to fail one, and ends about when
//! the next compilation would be due. The calls are written out, since a loop around them would be
//! compiled too, with a second copy of the subject.

use crate::builder::{Builder, Subject};
use crate::churn::{self, Assumption};
use crate::expr::{Expr, Ty};
use crate::features::Feature;
use crate::fragments::loops;
use crate::literals::{self, boundary, extreme, mild, tame, wider};
use crate::world;

pub fn drive(b: &mut Builder) {
    b.start_names_at(0);
    for subject in b.subjects.clone() {
        b.choose.next_slot();
        b.in_dialect(|b| {
            let mut calls = Calls::new(b, subject.clone());
            let comes_back = !calls.subject.has_hot_loop && b.choose.percent(5);
            world::guarded(b, |b| calls.round(b, true));
            if comes_back {
                // A deopt delays the next optimization.
                world::guarded(b, |b| calls.round(b, false));
            }
        });
    }
    b.choose.next_slot();
    if b.has(Feature::Loops) && b.choose.percent(8) {
        b.in_dialect(|b| world::guarded(b, |b| b.scoped(loops::hot_script_loop)));
    }
}

struct Calls {
    subject: Subject,
    /// For each parameter that takes references, the ones that it is warmed on.
    references: Vec<Vec<Expr>>,
    /// Arguments that the optimized code has been made for.
    familiar: Vec<String>,
}

impl Calls {
    fn new(b: &mut Builder, mut subject: Subject) -> Self {
        let pool = |b: &mut Builder, ty: Ty| {
            let count = if ty.is_scalar() { 0 } else { b.choose.pick(&[1, 1, 1, 2]) };
            (0..count).map(|_| reference(b, ty)).collect()
        };
        b.assumptions.clear();
        let references = subject.parameters.iter().map(|&ty| pool(b, ty)).collect();
        subject.assumptions.append(&mut b.assumptions);
        let mut calls = Calls { subject, references, familiar: Vec::new() };
        calls.familiar = calls.arguments(b, tame);
        calls
    }

    fn round(&mut self, b: &mut Builder, is_first: bool) {
        b.choose.next_slot();
        if self.subject.has_hot_loop {
            self.break_state(b);
            self.call(b, mild);
            return self.call(b, boundary);
        }
        // Warming up on edge cases gives code that handles them without a deopt.
        let values = b.choose.pick(&[tame, tame, tame, tame, mild, mild, boundary]);
        // Whole quotients keep a division in integers.
        let divides_evenly = self.subject.operators.contains(&"/") && b.choose.percent(60);
        let mut seen = Vec::new();
        for _ in
            0..if self.subject.has_loop && is_first { 1 } else { 2 + 2 * usize::from(!is_first) }
        {
            let mut arguments = self.arguments(b, values);
            if divides_evenly && self.subject.parameters[1] == Ty::Int {
                arguments[0] = (6 * b.choose.between(1, 6)).to_string();
                arguments[1] = b.choose.between(1, 3).to_string();
            }
            self.call_with(b, &arguments);
            seen.push(arguments);
        }
        // New arguments could take a new path, and the code would be gone before it had run once.
        self.call_with(b, &seen[0]);
        self.familiar = seen.swap_remove(0);
        if self.subject.is_lookup {
            return (0..2).for_each(|_| self.break_state(b));
        }
        let uses_heap = self.subject.assumptions.iter().any(Assumption::is_structural);
        let breaks_first = uses_heap && b.choose.percent(if self.subject.ticks { 60 } else { 35 });
        if breaks_first {
            self.break_state(b);
        }
        b.choose.next_slot();
        self.call(b, mild);
        // The more the parameters are used, the more there is to try.
        let uses: usize = self.subject.uses.iter().sum();
        for _ in 0..if breaks_first { 2 } else { (2 + uses / 2).min(8) } {
            self.stress(b);
        }
        b.choose.next_slot();
        if b.has(Feature::Widening) && b.choose.percent(75) {
            for _ in 0..1 + usize::from(uses > 3) {
                self.widen(b);
            }
        }
        if uses_heap && !breaks_first && b.choose.percent(70) {
            self.break_state(b);
        }
    }

    /// Most scalars come from `values`. The others are tame, which gets a call further.
    fn arguments(&self, b: &mut Builder, values: fn(&mut Builder, Ty) -> Expr) -> Vec<String> {
        let mut arguments = Vec::new();
        for (&ty, references) in self.subject.parameters.iter().zip(&self.references) {
            let value = match b.choose.pick_if_any(references) {
                Some(reference) => reference,
                None if b.choose.percent(80) => values(b, ty),
                None => tame(b, ty),
            };
            arguments.push(value.bare);
        }
        arguments
    }

    fn call_with(&self, b: &mut Builder, arguments: &[String]) {
        let call = format!("{}({})", self.subject.name, arguments.join(", "));
        b.write(&self.subject.coroutine.map_or(format!("report({call});"), |it| it.report(&call)));
    }

    fn call(&self, b: &mut Builder, values: fn(&mut Builder, Ty) -> Expr) {
        let arguments = self.arguments(b, values);
        self.call_with(b, &arguments);
    }

    /// Calls with edge cases. Many mistakes need two operands that are equal or opposite.
    fn stress(&self, b: &mut Builder) {
        let values = b.choose.pick(&[extreme, extreme, extreme, boundary, boundary, mild]);
        let mut arguments = self.arguments(b, values);
        // With all else as before, a single edge case gets further.
        if b.choose.percent(25) {
            let position = b.choose.below(3);
            let edge = std::mem::take(&mut arguments[position]);
            arguments.clone_from(&self.familiar);
            arguments[position] = edge;
        }
        let twin = if self.subject.parameters[1] == Ty::Int { 0 } else { 2 };
        match b.choose.below(8) {
            3..=6 if twin == 0 => {
                arguments[..2].clone_from_slice(&literals::edge_pair(b, &self.subject.operators))
            }
            0 | 1 => arguments[1] = arguments[twin].clone(),
            2 if twin == 2 => arguments[1] = format!("-{}", arguments[twin]).replace("--", ""),
            _ => {}
        }
        self.call_with(b, &arguments);
    }

    /// Changes the heap, between two calls or from inside the next one.
    fn break_state(&self, b: &mut Builder) {
        if b.features.recipe.without_churn {
            return;
        }
        let times = if self.subject.has_hot_loop { 1 } else { b.choose.pick(&[1, 2, 2]) };
        for _ in 0..times {
            b.choose.next_slot();
            let change = churn::change(b, &self.subject.assumptions);
            if self.subject.ticks && b.choose.percent(80) {
                let first = if self.subject.has_hot_loop { loops::HOT_TRIPS - 3 } else { 0 };
                let due = first + b.choose.pick(&[0, 0, 0, 0, 1, 2]);
                if due > 0 {
                    emit!(b, "actions.length = {due}, actions.fill(Boolean);");
                }
                emit!(b, "actions[{due}] = () => {{ {change} }};");
            } else {
                b.write(&change);
            }
            self.call_with(b, &self.familiar);
        }
        if !self.subject.has_hot_loop && (self.subject.is_lookup || b.choose.percent(50)) {
            // A cache that the last call has filled is used now, and a store has something new.
            let mut arguments = self.familiar.clone();
            arguments[0] = b.choose.between(8, 40).to_string();
            if self.subject.parameters[1] == Ty::Int {
                arguments[1] = b.choose.between(8, 40).to_string();
            }
            self.call_with(b, &arguments);
        }
    }

    fn widen(&mut self, b: &mut Builder) {
        let mut arguments = self.familiar.clone();
        let uses: Vec<_> = self.subject.uses.iter().enumerate().collect();
        let position = b.choose.weighted(&uses, |(_, count)| 1 + 4 * *count).0;
        match self.subject.parameters[position] {
            _ if b.choose.percent(10) => arguments.truncate(position),
            ty if ty.is_scalar() => arguments[position] = wider(b, ty).bare,
            _ if b.choose.percent(20) => {
                arguments[position] = b.choose.pick(&["null", "7", "\"abcd\""]).to_owned()
            }
            ty => {
                let newcomer = reference(b, ty);
                arguments[position] = newcomer.bare.clone();
                self.references[position].push(newcomer);
            }
        }
        self.call_with(b, &arguments);
    }
}

/// Mostly a global, so that the parameter aliases what the function reaches by name.
fn reference(b: &mut Builder, ty: Ty) -> Expr {
    match ty {
        Ty::Array if b.choose.percent(30) => literals::array(b),
        Ty::Instance if b.choose.percent(25) => atom!("shapes[{}]", b.choose.below(3)),
        Ty::Object if b.choose.percent(30) => {
            let extra =
                b.choose.pick(&["", "c: 2, ", "d: 3, ", "x: 0, ", "x: 0, y: 0, z: 0, w: 0, "]);
            let literal = atom!("{{ {extra}b: {}, a: {} }}", tame(b, Ty::Num), tame(b, Ty::Int));
            match b.choose.below(8) {
                0 => atom!("Object.assign([1, 2], {literal})"),
                1 => atom!("Object.assign(new Int8Array(2), {literal})"),
                2 => atom!("Object.create({literal})"),
                _ => literal,
            }
        }
        _ => b
            .variable(|v| v.ty.fits(ty))
            .expect("a parameter's feature declares a global of its type")
            .read(),
    }
}
