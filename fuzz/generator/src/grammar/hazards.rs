//! Accesses to one place in memory, with something between them that an optimizer must not miss.

use birdstrike_syntax::ast::{Expr, Function, Stmt, array, name, number, prefix, record};

use super::Edge;
use crate::generator::Generator;
use crate::prelude::{apply, observe};
use crate::types::Ty;

impl Generator {
    /// The same key or index, of an object that may or may not be the same.
    fn alias_of(&mut self, place: &Expr) -> Expr {
        let Expr::Member(object, key) = place else { return place.clone() };
        let Expr::Name(id) = &**object else { return place.clone() };
        match self.scopes.find(id).map(|it| it.ty).filter(|_| self.percent(65)) {
            Some(ty @ (Ty::Arr | Ty::Typed)) if self.percent(30) => {
                self.leaf(ty).at(self.store_index())
            }
            Some(ty) => {
                let other = self.variable(|it| it.ty.fits(ty) && it.name != *id);
                other.unwrap_or_else(|| self.global(ty)).read().get(key.clone())
            }
            None => place.clone(),
        }
    }

    /// At times, the first elements of the typed array that `place` is in, and of another view.
    fn overlapping_views(&mut self, place: &Expr) -> Option<Vec<Expr>> {
        let Expr::Member(list, _) = place else { return None };
        let variable =
            self.scopes.visible().find(|it| it.ty == Ty::Typed && it.read() == **list)?;
        // The bits of a NaN are open.
        if variable.literal.as_ref()?.to_string().contains("Float") || self.percent(40) {
            return None;
        }
        let class = name(self.pick(&["Uint8Array", "Int8Array", "Int16Array"]));
        let other = class.construct([list.clone().dot("buffer"), list.clone().dot("byteOffset")]);
        let other = self.bind_with("const", other, Ty::Typed).read();
        Some(vec![list.clone().at(number(0)), other.at(number(self.pick(&[0, 0, 1])))])
    }

    /// A place, and one or two that may be the same.
    pub fn places(&mut self) -> Option<Vec<Expr>> {
        let first = self.may_nest().then(|| self.place())??;
        self.overlapping_views(&first).or_else(|| {
            let aliases = self.several(&[1, 2], |g| g.alias_of(&first));
            Some([first].into_iter().chain(aliases).collect())
        })
    }

    /// Loads and stores of a few places that may be the same, with little else between them.
    pub fn traffic(&mut self) -> Option<()> {
        let places = self.places()?;
        let body = self.block(|g| {
            for _ in 0..g.pick(&[4, 6, 8]) {
                let (place, ty) = (g.pick(&places), g.pick(&[Ty::Int, Ty::Int, Ty::Num]));
                match g.below(10) {
                    0..=2 => {
                        let value = g
                            .variable(|it| it.is_input() && it.ty.is_number())
                            .map_or_else(|| g.literal(ty), |it| it.read());
                        g.emit(place.assign(value));
                    }
                    3 => {
                        let store = g.store(place, ty);
                        g.emit(store);
                    }
                    4 => g.interference(&places),
                    _ => _ = g.bind_with("const", place, Ty::Opaque),
                }
            }
        });
        self.spend(8);
        self.emit(Stmt::Block(body));
        Some(())
    }

    pub fn revisit(&mut self) -> Option<()> {
        let places = self.places()?;
        self.hazard(&places);
        Some(())
    }

    /// Two accesses to the first of the places, with something between them that may read or change it.
    pub fn hazard(&mut self, places: &[Expr]) {
        let (place, ty) = (&places[0], self.pick(&[Ty::Int, Ty::Int, Ty::Num]));
        let visit = |g: &mut Self, store_rate| {
            if g.percent(store_rate) {
                let store = g.plain_store(place.clone(), ty);
                g.emit(store);
            } else {
                g.bind_with("const", place.clone(), Ty::Opaque);
            }
        };
        let stores_first = self.percent(55);
        visit(self, if stores_first { 100 } else { 0 });
        match self.below(8) {
            // The second visit is in the loop, so what held before it has to last.
            0..=2 if self.can_afford(30) => self.short_loop(|g| {
                visit(g, 10);
                g.layered(&mut |g| g.interference(places));
            }),
            3 | 4 => self.layered(&mut |g| g.nested(|g| g.interference(places))),
            _ => self.nested(|g| g.interference(places)),
        }
        visit(self, if stores_first { 55 } else { 10 });
    }

    /// Mostly one with no check of its own, which would stand between it and the next.
    fn plain_store(&mut self, place: Expr, ty: Ty) -> Expr {
        match self.below(8) {
            0..=2 => place.assign(self.constant(ty, Edge::Mild)),
            3..=5 => place.assign(self.number_variable(ty)),
            _ => self.store(place, ty),
        }
    }

    fn interference(&mut self, places: &[Expr]) {
        let place = &places[0];
        let store = |g: &mut Self| {
            let (alias, ty) = (g.pick(places), g.pick(&[Ty::Int, Ty::Int, Ty::Num]));
            if g.percent(40) { alias.postfix("++") } else { g.plain_store(alias, ty) }
        };
        match self.below(22) {
            0..=6 => {
                let store = store(self);
                self.emit(store);
            }
            7 | 8 => {
                let hook = self.hook(Ty::Int).unwrap_or_else(|| self.tick());
                self.emit(hook);
            }
            9 | 10 => {
                let alias = self.pick(places);
                self.bind(alias, Ty::Num);
            }
            11 => {
                let test = self.cold_condition();
                self.emit(Stmt::when(test, observe([place.clone()])));
            }
            12 => {
                // An operation with a check of its own.
                let sum = self.number_variable(Ty::Int).op("+", self.constant(Ty::Int, Edge::Tame));
                self.bind(sum, Ty::Int);
            }
            13 => _ = self.reshape_at(place),
            14..=20 if self.has_edition(2015) && !self.frame.may_yield && !self.frame.may_await => {
                // The access is in a callee, which the optimizer may or may not see into.
                let access = if self.percent(50) { store(self) } else { observe([place.clone()]) };
                let callee = Function { is_arrow: true, ..Function::new(&[], vec![access.into()]) };
                let call = match self.below(4) {
                    0 => Expr::from(callee).call([]),
                    1 => prefix("+", record([("valueOf", callee.into())])),
                    _ => apply(callee.into(), name("null"), array([])),
                };
                self.emit(call);
            }
            _ => self.statement(),
        }
    }
}
