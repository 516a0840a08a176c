//! Destructuring.

use birdstrike_syntax::ast::{Expr, Member, Stmt, Token};

use crate::generator::{Assumption, Generator};
use crate::scopes::Variable;
use crate::types::{KEYS, Ty};

/// Makes what one element of a pattern is assigned to.
type Target<'t> = &'t mut dyn FnMut(&mut Generator, Ty) -> Expr;

impl Generator {
    pub fn destructuring(&mut self) -> Option<()> {
        let ty = self.pick(&[Ty::Arr, Ty::Obj]);
        let source = match ty {
            Ty::Obj => self.receiver(),
            _ if self.percent(25) => self.elements(),
            _ => self.spread_source(),
        };
        if self.percent(65) {
            let keyword = self.pick(&["const", "let", "var"]);
            let pattern = self.binding_pattern(keyword, ty);
            self.emit(Stmt::declare(keyword, pattern, source));
            return Some(());
        }
        let spare = self.new_local("var", Ty::Opaque);
        self.emit(Stmt::Declare("var", vec![spare.read()]));
        let mut place = |g: &mut Self, ty: Ty| {
            ty.is_number().then(|| g.place()).flatten().unwrap_or(spare.read())
        };
        let pattern = self.pattern(ty, &mut place);
        self.emit(pattern.assign(source));
        self.scopes.add(spare);
        Some(())
    }

    /// A pattern that declares its names.
    pub fn binding_pattern(&mut self, keyword: Token, ty: Ty) -> Expr {
        let mut declared = Vec::new();
        let pattern = self.pattern(ty, &mut |g, ty| {
            let variable = Variable {
                is_assignable: keyword != "const",
                ..Variable::new(&g.fresh_name("v"), ty)
            };
            declared.push(variable.clone());
            variable.read()
        });
        declared.into_iter().for_each(|variable| self.scopes.add(variable));
        pattern
    }

    fn pattern(&mut self, ty: Ty, target: Target) -> Expr {
        let has_rest = self.percent(20);
        if ty == Ty::Arr {
            self.assume(Assumption::Iteration);
            let mut items = self.several(&[0, 1, 2, 2, 3], |g| {
                if g.percent(12) { Expr::Hole } else { g.pattern_element(target) }
            });
            items.extend(has_rest.then(|| target(self, Ty::Arr).spread()));
            return Expr::Array(items);
        }
        let members = self.several(&[1, 2, 2, 3], |g| {
            let key = g.key_for(Ty::Num)?;
            if g.percent(12) {
                return Some(target(g, Ty::Opaque))
                    .filter(|it| matches!(it, Expr::Name(_)))
                    .map(Member::Bare);
            }
            Some(Member::Value(g.spelled(key), g.pattern_element(target)))
        });
        let mut members = Vec::from_iter(members.into_iter().flatten());
        if has_rest && self.frame.rank == KEYS.len() {
            members.push(Member::Bare(target(self, Ty::Obj).spread()));
        }
        Expr::Object(members)
    }

    fn pattern_element(&mut self, target: Target) -> Expr {
        match self.below(12) {
            0 if self.may_nest() => {
                self.nested(|g| g.pattern(Ty::Obj, target)).assign(self.leaf(Ty::Obj))
            }
            1..=4 => target(self, Ty::Num).assign(self.storable(Ty::Num)),
            _ => target(self, Ty::Num),
        }
    }
}
