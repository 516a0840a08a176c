//! Loops with a counter. It moves only towards its limit, apart from at most one step back.

use birdstrike_syntax::ast::{Expr, Function, Stmt, name, number, prefix};

use crate::generator::{Assumption, Generator};

use crate::samples::LANES;
use crate::scopes::{Binding, Variable};
use crate::swarm::Topic;
use crate::types::Ty;

/// Enough for `--eager` to replace a running loop, and to go on in it for a while.
const HOT_TRIPS: i32 = 22;

struct Count {
    start: Expr,
    operator: &'static str,
    limit: Expr,
    step: f64,
    /// The first value of the counter and how many it takes, at most.
    first: f64,
    trips: i32,
}

impl Generator {
    fn count(&mut self, trips: i32) -> Count {
        let step = self.pick(&[1.0, 1.0, 1.0, 1.0, 1.0, 1.0, -1.0, -1.0, 2.0, -3.0, 0.5]);
        let span = step * f64::from(trips);
        let first = match self.below(12) {
            // The last step leaves the range of int32, or just stays in it.
            0 if step > 0.0 => f64::from(i32::MAX) - span + self.pick(&[0.0, 1.0]),
            0 => f64::from(i32::MIN) - span - self.pick(&[0.0, 1.0]),
            1 | 2 => self.pick(&[-2.0, -1.0, 1.0]),
            _ if step < 0.0 => -span - 1.0,
            _ => 0.0,
        };
        let is_inclusive = self.percent(35);
        let operator =
            [[">", ">="], ["<", "<="]][usize::from(step > 0.0)][usize::from(is_inclusive)];
        let end = first + span - if is_inclusive { step } else { 0.0 };
        let mut count =
            Count { start: number(first), operator, limit: number(end), step, first, trips };
        let slack = self.number_variable(Ty::Int).op("&", number(self.pick(&[1, 3])));
        let (inward, outward) = if step > 0.0 { ("-", "+") } else { ("+", "-") };
        match self.below(8) {
            0 | 1 => count.limit = count.limit.op(inward, slack),
            2 => {
                count.start =
                    if first == 0.0 && step > 0.0 { slack } else { count.start.op(outward, slack) }
            }
            3 if step > 0.0 && first == 0.0 && trips < HOT_TRIPS => count.limit = slack,
            _ => {}
        }
        count
    }

    pub fn counted_loop(&mut self) -> Option<()> {
        let is_hot = self.trips == 1 && self.percent(18);
        let trips = if is_hot { HOT_TRIPS } else { self.pick(&[1, 2, 3, 3, 4, 4, 5]) };
        if !self.may_nest() || !self.can_afford(5 * trips as usize) {
            return None;
        }
        let count = self.count(trips);
        // Each iteration has its own `let`, so the closure of the last one keeps the old count.
        let closure = (self.wants(Topic::Closures, 60) || self.percent(10))
            .then(|| name(&self.fresh_name("v")));
        self.out.extend(closure.clone().map(|it| Stmt::declare("var", it, name("Boolean"))));
        self.loop_over(count, |g, counter| {
            if let Some(closure) = closure {
                g.bind(closure.clone().call([]), Ty::Int);
                g.emit(
                    closure.assign(Function::new(&[], vec![Stmt::Return(counter.read())]).into()),
                );
            }
            if g.wants(Topic::Ranges, 70) || g.percent(15) {
                let test = g.test_of(counter.read());
                g.bind(test, Ty::Bool);
            }
            if g.percent(30) {
                g.rotation(counter);
            }
            g.statements(&[1, 1, 2]);
        });
        Some(())
    }

    /// Hands values on from one iteration to the next, so that each variable's phi feeds another.
    fn rotation(&mut self, counter: &Variable) {
        let (Some(older), Some(old)) = (self.assignable(Ty::Num), self.assignable(Ty::Num)) else {
            return;
        };
        let new = match self.below(3) {
            0 => self.storable(Ty::Int),
            1 => self.literal(Ty::Num),
            _ => counter.read().op("+", self.literal(Ty::Int)),
        };
        self.out.extend([older.assign(old.clone()).into(), old.assign(new).into()]);
    }

    /// Two to four iterations of what `body` emits.
    pub fn short_loop(&mut self, body: impl FnOnce(&mut Self)) {
        let trips = self.pick(&[2, 3, 3, 4]);
        let count = Count {
            start: number(0),
            operator: "<",
            limit: number(trips),
            step: 1.0,
            first: 0.0,
            trips,
        };
        self.loop_over(count, |g, _| body(g));
    }

    /// Emits `inner` inside up to three branches and loops, since an analysis has to carry its
    /// effect out through each of them.
    pub fn layered(&mut self, inner: &mut dyn FnMut(&mut Self)) {
        let layers = self.pick(&[0, 0, 1, 1, 2, 2, 3]);
        self.in_layers(layers, inner);
    }

    fn in_layers(&mut self, layers: usize, inner: &mut dyn FnMut(&mut Self)) {
        if layers == 0 || self.nesting > 4 {
            inner(self);
        } else if self.percent(50) && self.can_afford(15) {
            self.short_loop(|g| g.in_layers(layers - 1, inner));
        } else {
            let test = self.parity();
            let mut arms = [self.block(|g| g.in_layers(layers - 1, inner)), Vec::new()];
            match self.below(4) {
                0 => arms[1] = self.block(|g| inner(g)),
                1 => arms.reverse(),
                _ => {}
            }
            let [yes, no] = arms;
            self.emit(Stmt::If(test, yes, no));
        }
    }

    /// A loop in the script or in a function that runs once, which only OSR can optimize.
    pub fn hot_loop(&mut self) {
        let count = self.count(HOT_TRIPS);
        self.loop_over(count, |g, _| g.statements(&[1, 2, 3]));
    }

    /// Goes over an array, up to its length or one off.
    pub fn array_loop(&mut self) -> Option<()> {
        if !self.may_nest() || !self.can_afford(40) {
            return None;
        }
        let ty = self.list_type();
        let list = self.leaf(ty);
        self.assume(Assumption::Elements(list.clone(), ty));
        let mut length = list.clone().dot("length");
        if self.percent(25) {
            length = self.bind_with("const", length, Ty::Int).read();
        }
        let off = |length: Expr, by: i32| if by == 0 { length } else { length.op("-", number(by)) };
        let count = if self.percent(75) {
            let (start, operator) =
                (number(self.pick(&[0, 0, 0, 0, 1, -1])), self.pick(&["<", "<="]));
            let limit = off(length, self.pick(&[0, 0, 0, 0, 1, -1]));
            Count {
                start,
                operator,
                limit,
                step: self.pick(&[1.0, 1.0, 1.0, 2.0]),
                first: 0.0,
                trips: 8,
            }
        } else {
            let (start, limit) =
                (off(length, self.pick(&[1, 1, 0])), number(self.pick(&[0, 0, -1])));
            Count {
                start,
                operator: self.pick(&[">=", ">"]),
                limit,
                step: -1.0,
                first: 7.0,
                trips: 8,
            }
        };
        let (is_rising, overruns) = (count.step > 0.0, count.operator == "<=");
        self.loop_over(count, |g, counter| {
            // The body may make the array longer, and churn may have made it very long.
            let mut far = number(if is_rising { 12 } else { 40 });
            if is_rising && g.percent(if overruns { 90 } else { 40 }) {
                // Warming up does not get to the end, so code is made for indexes that are in bounds.
                far = g.cold_condition().select(far, number(g.pick(&[0, 1, 2])));
            }
            let is_far = counter.read().op(">", far);
            g.emit(Stmt::when(is_far, Stmt::Jump("break", None)));
            g.statements(&[0, 0, 0, 0, 1]);
            let element = list.at(off(counter.read(), g.pick(&[0, 0, 0, 0, 1, -1])));
            if g.percent(75) {
                g.bind(element, Ty::Num);
            } else {
                let store = g.store(element, Ty::Int);
                g.emit(store);
            }
            g.statements(&[0, 0, 1]);
        });
        Some(())
    }

    fn loop_over(&mut self, count: Count, body: impl FnOnce(&mut Self, &Variable)) {
        let Count { start, operator, limit, step, first, trips } = count;
        let samples = (0..LANES).map(|lane| first + step * (lane as i32 % trips) as f64).collect();
        let counter = Variable {
            is_small: first.abs() < 99.0,
            samples: Some(samples),
            ..Variable::new(&self.fresh_name("i"), Ty::Int).used()
        };
        let test = counter.read().op(operator, limit);
        let advance = match step {
            1.0 => counter.read().postfix("++"),
            -1.0 => counter.read().postfix("--"),
            _ => counter.read().update(if step > 0.0 { "+=" } else { "-=" }, number(step.abs())),
        };
        let form = self.below(10);
        let keyword = if form < 6 { self.lexical("let") } else { "var" };
        let mut declared = vec![counter.read().assign(start)];
        let second_writer =
            self.percent(20).then(|| self.second_writer(&counter, step, &mut declared));
        let declaration = Stmt::Declare(keyword, declared);
        // With the step at the end of the body, a `continue` would skip it.
        let (steps_last, label) = (form >= 8, self.percent(12).then(|| self.fresh_name("l")));
        let body = self.loop_body(trips as usize, label.clone(), |g| {
            g.scopes.reserve(&counter.name, Binding::Parameter);
            g.scopes.add(counter.clone());
            if steps_last {
                let own = [Stmt::Jump("continue", None), Stmt::Jump("continue", label.clone())];
                g.frame.jumps.retain(|it| !own.contains(it));
            }
            if second_writer.is_some() {
                g.bind(
                    counter.read().op(if step > 0.0 { "<" } else { ">" }, number(first)),
                    Ty::Bool,
                );
            }
            body(g, &counter);
            g.out.extend(second_writer);
        });
        let mut looped = match steps_last {
            false => Stmt::For { start: Box::new(declaration), test, update: advance, body },
            true => {
                self.emit(declaration);
                let body = body.into_iter().chain([advance.into()]).collect();
                if form == 8 { Stmt::While(test, body) } else { Stmt::DoWhile(body, test) }
            }
        };
        if let Some(label) = label {
            looped = Stmt::Labelled(label, Box::new(looped));
        }
        self.emit(looped);
        if keyword == "var" {
            self.scopes.add(Variable { is_used: false, ..counter });
        }
    }

    /// Moves the counter from inside the body: onwards, or back just once.
    fn second_writer(&mut self, counter: &Variable, step: f64, declared: &mut Vec<Expr>) -> Stmt {
        if self.percent(40) {
            return Stmt::when(self.parity(), counter.read().update("+=", number(step)));
        }
        let once = name(&self.fresh_name("i"));
        // An optimizer may peel the first iteration off.
        declared.push(once.clone().assign(number(self.pick(&[1, 2, 2, 3]))));
        let distance = step * self.pick(&[2.0, 3.0, 5.0]);
        let back = match counter.samples.as_ref().filter(|_| self.percent(50)) {
            Some(samples) => counter.read().assign(number(samples[0] - distance)),
            None => counter.read().update("-=", number(distance)),
        };
        Stmt::when(prefix("--", once).op("===", number(0)), back)
    }

    pub fn loop_body(
        &mut self,
        trips: usize,
        label: Option<String>,
        body: impl FnOnce(&mut Self),
    ) -> Vec<Stmt> {
        let outer = self.frame.jumps.clone();
        self.frame.jumps.extend([Stmt::Jump("break", None), Stmt::Jump("continue", None)]);
        if label.is_some() {
            self.frame
                .jumps
                .extend([Stmt::Jump("break", label.clone()), Stmt::Jump("continue", label)]);
        }
        let body = self.repeated(trips, |g| g.block(body));
        self.frame.jumps = outer;
        body
    }
}
