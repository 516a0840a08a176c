//! The calls of a subject: warm it up, try it on many values, and break what it relies on.
//!
//! Compiling takes milliseconds and a call microseconds, so each compilation gets as many calls as
//! the subject's cost allows.

use birdstrike_syntax::ast::{Expr, Key, name, number, record};

use crate::generator::{Assumption, Generator};
use crate::input::{Input, NAMES};
use crate::prelude::{each, guarded, report, report_results, schedule, vary};
use crate::scopes::Variable;
use crate::subject::Subject;
use crate::types::{Ty, known_key};

/// About how many operations all calls of one sweep may take.
const SWEEP_COST: usize = 3200;

impl Generator {
    pub fn call_subject(&mut self, subject: &Subject, arguments: [Expr; 3]) {
        self.emit(guarded(vec![report_results(name(&subject.name).call(arguments)).into()]));
    }

    /// The call that warming up has made in this round.
    fn familiar(subject: &Subject, round: usize) -> [Expr; 3] {
        subject.inputs.each_ref().map(|input| input.tame[round % 2].clone())
    }

    /// Two calls, after which `--eager` has not compiled the subject yet.
    pub fn drive_cold(&mut self, subject: &Subject) {
        self.call_subject(subject, Self::familiar(subject, 0));
        // The interpreter's caches are warm by now.
        if !self.recipe.without_churn
            && let Some(change) = self.change(Some(subject))
        {
            self.emit(guarded(vec![change.into()]));
        }
        let arguments = subject.inputs.each_ref().map(|input| {
            if self.percent(50) { input.tame[0].clone() } else { self.pick(&input.edges) }
        });
        self.call_subject(subject, arguments);
    }

    /// Every pair of the first two lists, however much that costs.
    pub fn drive_table(&mut self, subject: &Subject) {
        let mut lists = subject.inputs.each_ref().map(|input| input.edges.clone());
        lists[2].truncate(1);
        // The first two calls go along the diagonal, and are the warm-up.
        if self.percent(80) {
            for (list, input) in lists[..2].iter_mut().zip(&subject.inputs) {
                list.splice(0..0, input.tame.clone());
            }
        }
        self.emit_each(subject, lists);
    }

    /// Every pair twice, since the first round loses many calls to deopts.
    pub fn drive_grid(&mut self, subject: &Subject) {
        self.emit_each(subject, subject.inputs.each_ref().map(|input| input.edges.clone()));
    }

    /// Gives each parameter new values while the others keep theirs, so that each call meets one guard.
    pub fn drive_guards(&mut self, subject: &Subject) {
        let relies_on_heap = self.relies_on_heap();
        let churns_first = relies_on_heap && (self.percent(50) || subject.is_read == [false; 3]);
        if churns_first {
            self.warm_up(subject);
            self.churn(subject);
        }
        let mut lists = subject.inputs.each_ref().map(|input| vec![input.tame[0].clone()]);
        for (position, input) in subject.inputs.iter().enumerate() {
            if subject.is_read[position] {
                let edges = input.edges.iter().filter(|it| **it != input.tame[0]);
                let mut values = Vec::from_iter(edges.cloned());
                while values.len() > if input.ty == Ty::Num { 9 } else { 5 } {
                    values.remove(self.below(values.len()));
                }
                if !self.recipe.without_widening {
                    values.extend(self.constantly(|g| g.several(&[4], |g| g.surprise_for(input))));
                }
                lists[position].extend(values);
            }
        }
        if self.percent(25) {
            // Code that has seen an odd value from the start takes another path for it.
            let read = Vec::from_iter((0..3).filter(|&position| subject.is_read[position]));
            lists[self.choose.pick_if_any(&read).unwrap_or(0)].rotate_right(1);
        }
        let warm_up = [lists[0][0].clone(), subject.inputs[0].tame[1].clone()];
        lists[0].splice(0..0, warm_up);
        self.emit(guarded(vec![vary(name(&subject.name), lists).into()]));
        if relies_on_heap && !churns_first && self.percent(35) {
            self.churn(subject);
        }
    }

    /// Whether there is anything for churn to change.
    fn relies_on_heap(&self) -> bool {
        !self.recipe.without_churn
            && self.section.assumptions.iter().any(|it| !matches!(it, Assumption::Builtin(..)))
    }

    fn warm_up(&mut self, subject: &Subject) {
        let [x, y, z] = subject.inputs.each_ref().map(|input| input.tame.to_vec());
        let calls = [0, 1, 0]
            .map(|round| report_results(name(&subject.name).call(Self::familiar(subject, round))));
        match self.percent(70)
            && subject.inputs.iter().all(|input| input.tame[0].to_string().len() < 20)
        {
            true => self.emit(guarded(calls.map(Into::into).into())),
            false => self.emit_each(subject, [x, y, z[..1].to_vec()]),
        }
    }

    pub fn drive(&mut self, subject: &Subject) {
        self.choose.next_slot();
        if self.percent(12) {
            // Code that has seen edge cases from the start handles them without a deopt.
            self.sweep(subject);
        }
        self.warm_up(subject);
        let widens = !self.recipe.without_widening && self.percent(85);
        let widens_early = widens && self.percent(50);
        if widens_early {
            self.widen(subject);
        }
        let rounds: &[usize] = match self.relies_on_heap() {
            _ if self.recipe.without_churn => &[0],
            true => &[1, 2, 2, 3],
            false => &[0, 0, 0, 0, 0, 1],
        };
        // The first change meets the first compilation, unless a sweep has replaced that.
        let (rounds, mut swept) = (self.pick(rounds), false);
        for _ in 0..rounds {
            self.choose.next_slot();
            if !swept && self.percent(35) {
                self.sweep(subject);
                swept = true;
            }
            self.churn(subject);
        }
        self.choose.next_slot();
        if !swept {
            self.sweep(subject);
        }
        if widens && !widens_early {
            self.widen(subject);
        }
    }

    fn emit_each(&mut self, subject: &Subject, lists: [Vec<Expr>; 3]) {
        let may_throw =
            lists.iter().flatten().any(|it| matches!(it, Expr::Call(..) | Expr::New(..)));
        let calls = each(name(&subject.name), lists).into();
        self.emit(if may_throw { guarded(vec![calls]) } else { calls });
    }

    fn sweep_over(&mut self, subject: &Subject, mut lists: [Vec<Expr>; 3], most_calls: usize) {
        let most_calls = most_calls.min(SWEEP_COST / (subject.cost + 4)).max(6);
        for position in (0..3).filter(|&it| !subject.is_read[it]) {
            lists[position].truncate(1);
        }
        while lists.iter().map(Vec::len).product::<usize>() > most_calls {
            // The third list gives way first, so that every pair of the other two is tried.
            let longest = (0..3).max_by_key(|&it| lists[it].len() * [2, 2, 3][it]).unwrap_or(0);
            let dropped = self.below(lists[longest].len());
            lists[longest].remove(dropped);
        }
        self.emit_each(subject, lists);
    }

    /// Calls on the product of edge values, and of constants from the subject's own text.
    fn sweep(&mut self, subject: &Subject) {
        let lists = subject.inputs.each_ref().map(|input| {
            let mut values = input.edges.clone();
            let fits = |value: &f64| input.ty == Ty::Num || f64::from(*value as i32) == *value;
            if let Some(constant) = self.choose.pick_if_any(&self.section.constants).filter(fits)
                && input.ty.is_number()
            {
                values.push(number(constant + self.pick(&[0.0, 0.0, 1.0, -1.0])));
            }
            if input.ty == Ty::Str {
                values.extend(self.several(&[2], |g| g.literal(Ty::Str)));
            }
            values.insert(self.below(2), input.tame[0].clone());
            values
        });
        // Pairs of numbers matter less to a subject that is about objects.
        let is_about_numbers = subject.inputs.iter().all(|input| !input.ty.has_identity());
        let most_calls = if is_about_numbers || self.percent(25) { 260 } else { 48 };
        self.sweep_over(subject, lists, most_calls);
    }

    /// A value that the input has not had while the subject warmed up.
    fn surprise_for(&mut self, input: &Input) -> Expr {
        let is_role = !input.ty.has_identity() && !input.ty.fits(Ty::Any);
        if is_role { self.pick(&input.edges) } else { self.wider(input.ty) }
    }

    fn widen(&mut self, subject: &Subject) {
        // With all else as before, a new type gets further.
        let read = Vec::from_iter((0..3).filter(|&position| subject.is_read[position]));
        let only = self.choose.pick_if_any(&read).filter(|_| self.percent(60));
        let lists = [0, 1, 2].map(|position| {
            let input = &subject.inputs[position];
            let mut values = vec![input.tame[0].clone()];
            let counts: &[usize] = match only {
                None => &[1, 2, 2],
                Some(only) if only == position => &[6],
                Some(_) => return input.tame.to_vec(),
            };
            values.extend(self.constantly(|g| g.several(counts, |g| g.surprise_for(input))));
            values
        });
        self.sweep_over(subject, lists, 30);
    }

    /// Changes something that the subject relies on, between two calls or from inside one.
    fn churn(&mut self, subject: &Subject) {
        let ticks = self.section.ticks;
        let Some(change) = (0..4).find_map(|_| self.change(Some(subject))) else { return };
        let change = guarded(vec![change.into()]);
        if ticks && self.percent(70) {
            let delay = self.pick(&[1, 1, 1, 1, 2, 2, 3, 5]);
            // What the running call has stored so far has to be there.
            let mut action =
                if self.percent(40) { self.collect(Self::report_globals) } else { Vec::new() };
            action.push(change);
            self.emit(schedule(delay, action));
        } else {
            self.emit(change);
        }
        let lists = subject.inputs.each_ref().map(|input| input.tame.to_vec());
        let most_calls = self.pick(&[2, 4, 8]);
        self.sweep_over(subject, lists, most_calls);
    }

    pub fn change(&mut self, subject: Option<&Subject>) -> Option<Expr> {
        let weight = |assumption: &Assumption| match assumption {
            Assumption::Property(..) | Assumption::Elements(..) => 5,
            Assumption::Iteration => 6,
            Assumption::Global(_) | Assumption::Builtin(..) => 2,
        };
        let assumptions = self.section.assumptions.clone();
        let assumption =
            (!assumptions.is_empty()).then(|| self.choose.weighted(&assumptions, weight))?;
        let change = self.constantly(|g| match assumption {
            Assumption::Global(id) => {
                let global = g.scopes.find(id).filter(|it| it.is_assignable)?.clone();
                // A new callee must not call one that leads back to it.
                if global.ty.is_callee() {
                    g.frame.rank = global.rank;
                    g.hidden_callees = g.scopes.globals().len();
                }
                let widens =
                    !global.ty.has_identity() && !g.recipe.without_widening && g.percent(50);
                let value = if widens { g.wider(global.ty) } else { g.fresh(global.ty) };
                Some(match global.is_configurable && g.percent(75) {
                    true => g.redefine_global(id, value),
                    false => global.read().assign(value),
                })
            }
            Assumption::Property(class, key) if *key == Key::from("prototype") => {
                let class = g.reach(class, Ty::Class, subject)?;
                Some(match g.well_known("hasInstance") {
                    Some(key) if g.percent(30) => {
                        let answer = g.literal(Ty::Bool);
                        let descriptor = record([("value", g.hook_function(answer).into())]);
                        name("Object").method("defineProperty", [class, key.into(), descriptor])
                    }
                    _ if g.has_edition(2015) && g.percent(25) => {
                        let instance = g.variable(|it| it.ty == Ty::Instance)?.read();
                        g.change_parent(instance, "c")
                    }
                    _ if g.has_edition(2015) && g.percent(40) => {
                        name("Object").method("setPrototypeOf", [class, g.leaf(Ty::Class)])
                    }
                    _ => class.dot("prototype").assign(g.leaf(Ty::Obj)),
                })
            }
            Assumption::Property(object, key) if *object == name("super") => {
                let home = g.variable(|it| it.ty == Ty::Class)?.read().dot("prototype");
                Some(g.change_parent(home, known_key(key).unwrap_or("a")))
            }
            Assumption::Property(object, key) => {
                let object = g.reach(object, Ty::Obj, subject)?;
                let key = match key {
                    Key::Computed(key) if g.is_global(key) => Key::Computed(key.clone()),
                    Key::Computed(_) => g.pick(&["a", "b"]).into(),
                    named => named.clone(),
                };
                Some(g.change_property(object, key))
            }
            Assumption::Elements(list, ty) => {
                let list = g.reach(list, *ty, subject)?;
                Some(g.change_elements(list, *ty))
            }
            Assumption::Builtin(holder, key) => {
                let is_own = matches!(key, Key::Name(key) if key == "call" || key == "apply");
                let holder =
                    if is_own { g.reach(holder, Ty::Func, subject)? } else { holder.clone() };
                Some(g.replace_builtin(holder, key.clone()))
            }
            Assumption::Iteration => g.change_iteration(),
        });
        self.hidden_callees = 0;
        self.section.assumptions = assumptions.clone();
        change
    }

    fn is_global(&self, value: &Expr) -> bool {
        self.scopes.globals().iter().any(|it| it.read() == *value)
    }

    /// A global that holds, or may hold, what `value` is inside the subject.
    fn reach(&mut self, value: &Expr, ty: Ty, subject: Option<&Subject>) -> Option<Expr> {
        let position = NAMES.iter().position(|id| *value == name(id));
        let value =
            position.zip(subject).map_or(value, |(position, it)| &it.inputs[position].tame[0]);
        match self.is_global(value) {
            true => Some(value.clone()),
            false => self.variable(|it| it.ty.fits(ty)).map(|it| it.read()),
        }
    }

    /// Shows what the calls have left behind.
    pub fn report_globals(&mut self) {
        let globals = self.scopes.globals().iter().filter(|it| !it.ty.is_callee());
        let globals = Vec::from_iter(globals.map(Variable::read));
        if !globals.is_empty() {
            self.emit(report(globals));
        }
    }
}
