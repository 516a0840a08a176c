//! Branches, jumps and exceptions.

use birdstrike_syntax::ast::{Expr, Stmt, name, number};

use crate::dialect::Part;
use crate::generator::Generator;
use crate::prelude::observe;
use crate::scopes::{Binding, Variable};
use crate::types::Ty;

impl Generator {
    /// The body of a branch. Most only assign, which is what a merge has to get right.
    fn arm(&mut self) {
        if self.percent(45) && self.assignment().is_some() {
            return;
        }
        self.statements(&[1, 1, 2]);
    }

    pub fn branch(&mut self) -> Option<()> {
        let test = self.may_nest().then(|| self.condition())?;
        let yes = self.block(Self::arm);
        let no = match self.below(6) {
            0..=2 => self.block(Self::arm),
            3 => self.block(|g| _ = g.branch()),
            _ => Vec::new(),
        };
        self.emit(Stmt::If(test, yes, no));
        Some(())
    }

    /// Builds statements from which these jumps can be made too.
    pub fn with_jumps<T>(&mut self, jumps: Vec<Stmt>, build: impl FnOnce(&mut Self) -> T) -> T {
        let count = self.frame.jumps.len();
        self.frame.jumps.extend(jumps);
        let built = build(self);
        self.frame.jumps.truncate(count);
        built
    }

    pub fn switch(&mut self) -> Option<()> {
        let count = self.may_nest().then(|| self.pick(&[2, 3, 3, 4, 5]))?;
        self.switch_of(count, Self::arm);
        Some(())
    }

    pub fn switch_of(&mut self, count: usize, arm: fn(&mut Self)) {
        let ty = self.pick(&[Ty::Int, Ty::Int, Ty::Int, Ty::Int, Ty::Num, Ty::Str, Ty::Any]);
        let mut value = self.expr(ty);
        if ty == Ty::Int && self.percent(60) {
            value = value.op("&", number(count.next_power_of_two() as i32 - 1));
        }
        let (first, default) = (self.pick(&[0, 0, 0, 1, -1]), self.below(2 * count));
        let case = |g: &mut Self, position: usize| {
            let test = match g.below(8) {
                _ if position == default => None,
                0 if count < 6 => Some(g.expr(ty)),
                _ if ty.is_number() => Some(number(first + position as i32)),
                _ => Some(g.literal(ty)),
            };
            let mut body = if g.percent(80) { g.block(arm) } else { Vec::new() };
            if body
                .iter()
                .any(|it| matches!(it, Stmt::Declare(..) | Stmt::Function(_) | Stmt::Class(_)))
            {
                body = vec![Stmt::Block(body)];
            }
            body.extend(g.percent(75).then_some(Stmt::Jump("break", None)));
            (test, body)
        };
        let cases = self.with_jumps(vec![Stmt::Jump("break", None)], |g| {
            (0..count).map(|it| case(g, it)).collect()
        });
        self.emit(Stmt::Switch(value, cases));
    }

    pub fn labelled_block(&mut self) -> Option<()> {
        let label = self.may_nest().then(|| self.fresh_name("l"))?;
        let body = self.with_jumps(vec![Stmt::Jump("break", Some(label.clone()))], |g| {
            g.block(|g| {
                g.statements(&[0, 1]);
                g.jump();
                g.arm();
            })
        });
        self.emit(Stmt::Labelled(label, Box::new(Stmt::Block(body))));
        Some(())
    }

    pub fn jump(&mut self) -> Option<()> {
        let jump = match self.choose.pick_if_any(&self.frame.jumps) {
            Some(jump) if self.percent(80) => jump,
            _ => self.frame.may_return.then(|| self.leave())?,
        };
        let test = self.condition();
        self.emit(Stmt::when(test, jump));
        Some(())
    }

    pub fn throw(&mut self) -> Option<()> {
        let test = if self.percent(50) { self.parity() } else { self.cold_condition() };
        let ty = self.pick(&[Ty::Int, Ty::Int, Ty::Any, Ty::Error]);
        let value = if ty == Ty::Error { self.fresh(ty) } else { self.expr(ty) };
        let thrower = match self.below(6) {
            0 => test.select(name("null"), number(1)).dot("k0").into(),
            1 if self.may_nest() => {
                let function = birdstrike_syntax::ast::Function::new(
                    &["test", "value"],
                    vec![Stmt::when(name("test"), Stmt::Throw(name("value")))],
                );
                Expr::from(function).call([test, value]).into()
            }
            _ => Stmt::when(test, Stmt::Throw(value)),
        };
        self.emit(thrower);
        Some(())
    }

    pub fn try_statement(&mut self) -> Option<()> {
        let kind = self.may_nest().then(|| self.below(8))?;
        let body = self.block(|g| {
            for _ in 0..g.pick(&[1, 1, 2]) {
                g.arm();
                _ = if g.percent(if kind < 5 { 85 } else { 30 }) { g.throw() } else { g.jump() };
            }
            g.statements(&[0, 1]);
        });
        let handler = (kind < 6).then(|| {
            let binds = !self.has_edition(2019) || self.percent(75);
            let thrown = Variable::new(&self.fresh_name("v"), Ty::Opaque);
            let destructures = self.has(Part::Destructuring) && self.percent(8);
            let target = if destructures {
                birdstrike_syntax::ast::record([("name", thrown.read())])
            } else {
                thrown.read()
            };
            let body = self.block(|g| {
                if binds {
                    g.scopes.reserve(&thrown.name, Binding::Parameter);
                    g.scopes.add(thrown);
                }
                let locals = g.several(&[0, 1, 2], |g| g.number_variable(Ty::Num));
                g.out.extend((!locals.is_empty()).then(|| observe(locals).into()));
                g.statements(&[0, 0, 1]);
            });
            (binds.then_some(target), body)
        });
        let finalizer = (kind >= 4).then(|| {
            self.block(|g| {
                g.arm();
                if g.percent(25) {
                    g.jump();
                }
            })
        });
        self.emit(Stmt::Try { body, handler, finalizer });
        Some(())
    }

    pub fn using(&mut self) -> Option<()> {
        if !self.may_nest() {
            return None;
        }
        let body = self.block(|g| {
            for _ in 0..g.pick(&[1, 1, 2]) {
                let awaits = g.frame.may_await && g.percent(60);
                let symbol = if awaits && g.percent(70) { "asyncDispose" } else { "dispose" };
                let resource = if g.percent(15) { name("null") } else { g.resource(symbol) };
                let id = name(&g.fresh_name("v"));
                g.emit(Stmt::declare(if awaits { "await using" } else { "using" }, id, resource));
                // Only QuickJS can judge it, and that disposes late if the block then throws.
                if awaits {
                    return;
                }
                g.arm();
            }
            _ = if g.percent(50) { g.throw() } else { g.jump() };
        });
        self.emit(Stmt::Block(body));
        Some(())
    }
}
