//! Loads and stores of properties and elements.

use birdstrike_syntax::ast::{Expr, Key, Stmt, name, number, path, prefix, string};

use crate::generator::{Assumption, Generator};
use crate::prelude::observe;
use crate::swarm::Topic;
use crate::types::{KEYS, Ty, rank_of};

impl Generator {
    /// A key that holds a `ty`, and that this function may use.
    pub fn key_for(&mut self, ty: Ty) -> Option<&'static str> {
        let fitting = KEYS[..self.frame.rank].iter().filter(|row| row.1.fits(ty) && row.0 != "m");
        let has_accessors =
            [Topic::Prototypes, Topic::Hooks, Topic::Classes].iter().any(|&it| self.is_on(it));
        let weight = |key: &str| {
            let base = match key {
                "a" | "b" => 6,
                "p" if has_accessors => 3,
                _ => 1,
            };
            base + 4 * self.section.keys.iter().filter(|it| **it == key).count()
        };
        let keys = Vec::from_iter(fitting.map(|row| (row.0, weight(row.0))));
        let key = (!keys.is_empty()).then(|| self.choose.weighted(&keys, |it| it.1).0)?;
        self.section.keys.push(key);
        Some(key)
    }

    /// The key itself, or something that computes it.
    pub fn spelled(&mut self, key: &'static str) -> Key {
        match self.below(24) {
            0 => string(key).into(),
            1 | 2 | 23 if self.frame.rank > 2 => {
                let other = string(self.pick(&["a", "b", "c"]));
                let test = if self.percent(50) {
                    self.parity()
                } else {
                    prefix("!", self.cold_condition())
                };
                test.select(string(key), other).into()
            }
            3..=12 if self.is_on(Topic::Symbols) => self.leaf(Ty::Sym).into(),
            4 if self.frame.rank == KEYS.len() => self.leaf(Ty::Key).into(),
            _ => key.into(),
        }
    }

    pub fn receiver(&mut self) -> Expr {
        if self.frame.this.is_some() && !self.frame.is_constant && self.percent(75) {
            return name("this");
        }
        let is_instance = self.wants(Topic::Prototypes, 70) || self.wants(Topic::Classes, 70);
        self.expr(if is_instance { Ty::Instance } else { Ty::Obj })
    }

    /// An object that is likely to have the private names of the class around this code.
    pub fn branded(&mut self) -> Expr {
        let other = self.variable(|it| it.ty == Ty::Instance).filter(|_| self.percent(10));
        other.map_or_else(|| name("this"), |it| it.read())
    }

    pub fn property_of(&mut self, object: Expr, key: Key) -> Expr {
        self.assume(Assumption::Property(object.clone(), key.clone()));
        object.get(key)
    }

    pub fn property(&mut self, ty: Ty) -> Option<Expr> {
        if self.frame.has_private_names
            && self.frame.this.is_some()
            && ty.is_number()
            && self.percent(40)
        {
            let key = if self.frame.rank > 0 { self.pick(&["#q", "#q", "#q", "#r"]) } else { "#q" };
            return Some(self.branded().dot(key));
        }
        let key = self.key_for(ty)?;
        let key = self.spelled(key);
        let object = if self.frame.method.is_some()
            && self.percent(if self.frame.has_parent { 25 } else { 4 })
        {
            name("super")
        } else {
            self.receiver()
        };
        Some(self.property_of(object, key))
    }

    pub fn property_load(&mut self, ty: Ty) -> Option<Expr> {
        if ty != Ty::Obj {
            return self.property(ty);
        }
        let (key, object) = (self.key_for(ty)?, self.leaf(Ty::Obj));
        Some(self.property_of(object.clone(), key.into()).op("||", object))
    }

    /// A load that is likely to go up the prototype chain, or to find nothing there.
    pub fn inherited_load(&mut self, _: Ty) -> Option<Expr> {
        let key = self.pick(&["c", "c", "p", "p", "s"]);
        if rank_of(key) >= self.frame.rank {
            return None;
        }
        let object = match self.below(12) {
            0 => self.leaf(Ty::Any),
            1 if self.is_on(Topic::Classes) => self.leaf(Ty::Class),
            _ => self.receiver(),
        };
        let load = self.property_of(object, key.into());
        Some(if key == "s" && self.percent(50) { load.op("||", number(1)) } else { load })
    }

    pub fn optional_chain(&mut self, ty: Ty) -> Option<Expr> {
        let key = self.key_for(ty).filter(|_| self.has_edition(2020))?;
        let (object, key) = (self.receiver(), self.spelled(key));
        let chain = match self.below(5) {
            0 if self.frame.rank == KEYS.len() => {
                object.dot("m").optional().call([self.expr(Ty::Int)])
            }
            1 if self.frame.rank > rank_of("o") => object.dot("o").optional().get(key),
            2 => self.parity().select(object, name("null")).optional().get(key).dot("length"),
            _ => self.parity().select(name("undefined"), object).optional().get(key),
        };
        Some(chain.chain())
    }

    pub fn object_test(&mut self, _: Ty) -> Option<Expr> {
        let (object, key) = (self.receiver(), self.pick(KEYS).0);
        self.assume(Assumption::Property(object.clone(), key.into()));
        Some(match self.below(10) {
            0 if self.frame.has_private_names => name("#q").op("in", object),
            0..=2 => string(key).op("in", object),
            3 => object.method("hasOwnProperty", [string(key)]),
            4 => object.op(self.pick(&["===", "!==", "=="]), self.receiver()),
            5 => {
                let nothing = name(self.pick(&["null", "undefined"]));
                let other = self.parity().select(self.receiver(), nothing);
                object.op(self.pick(&["==", "!=", "==="]), other)
            }
            6 => path("Object.getPrototypeOf")
                .call([object])
                .op("===", self.leaf(Ty::Class).dot("prototype")),
            7 => object.op("instanceof", name(self.pick(&["Object", "Array", "Function"]))),
            _ => {
                let class = self.leaf(Ty::Class);
                self.assume(Assumption::Property(class.clone(), "prototype".into()));
                object.op("instanceof", class)
            }
        })
    }

    pub fn property_store(&mut self) -> Option<()> {
        let ty = self.pick(&[Ty::Int, Ty::Int, Ty::Int, Ty::Num, Ty::Num, Ty::Any, Ty::Obj]);
        let place = self.property(ty)?;
        let store = self.store(place, ty);
        self.emit(store);
        Some(())
    }

    /// An index that cannot make an array long.
    pub fn store_index(&mut self) -> Expr {
        let counter = if self.percent(70) { self.variable(|it| it.is_small) } else { None };
        match (counter, self.below(10)) {
            (Some(counter), 0 | 1) => counter.read().op(self.pick(&["+", "-"]), number(1)),
            (Some(counter), _) => counter.read(),
            (None, 0..=3) => number(self.pick(&[0, 0, 0, 1, 1, 2, 3, 5])),
            (None, 4) => self.number_variable(Ty::Num).op("%", number(self.pick(&[3, 7, 20]))),
            (None, _) => {
                self.number_variable(Ty::Int).op("&", number(self.pick(&[1, 1, 3, 3, 7, 15])))
            }
        }
    }

    pub fn load_index(&mut self, list: &Expr) -> Expr {
        match self.below(12) {
            0 | 1 => self.expr(Ty::Int),
            2 if matches!(list, Expr::Name(_)) => {
                list.clone().dot("length").op("-", number(self.pick(&[1, 1, 0, 2])))
            }
            3 if self.percent(40) => self.expr(Ty::Index),
            _ => self.store_index(),
        }
    }

    pub fn list_type(&mut self) -> Ty {
        let emphasis = [Topic::Arrays, Topic::TypedArrays].map(|it| self.swarm.emphasis(it));
        if self.below(emphasis[0] + emphasis[1] + 1) < emphasis[1] { Ty::Typed } else { Ty::Arr }
    }

    fn list(&mut self, ty: Ty) -> Expr {
        let list = self.expr(ty);
        self.assume(Assumption::Elements(list.clone(), ty));
        list
    }

    fn load_from(&mut self, ty: Ty) -> Expr {
        let list = self.list(ty);
        let index = self.load_index(&list);
        match self.below(16) {
            0 | 1 => list.dot("length"),
            2 => prefix("+", index.op("in", list)),
            _ => list.at(index),
        }
    }

    pub fn element_load(&mut self, _: Ty) -> Option<Expr> {
        if self.frame.has_arguments && self.percent(8) {
            return Some(name("arguments").at(self.store_index()));
        }
        Some(self.load_from(Ty::Arr))
    }

    pub fn typed_load(&mut self, _: Ty) -> Option<Expr> {
        Some(self.load_from(Ty::Typed))
    }

    pub fn element(&mut self) -> Expr {
        let ty = self.list_type();
        let list = if self.wants(Topic::Objects, 8) { self.leaf(Ty::Obj) } else { self.list(ty) };
        list.at(self.store_index())
    }

    pub fn element_store(&mut self) -> Option<()> {
        let ty = self.pick(&[Ty::Int, Ty::Int, Ty::Num]);
        let change = match (self.list_type(), self.below(12)) {
            (Ty::Arr, 0..=2) => {
                let list = self.leaf(Ty::Arr);
                self.assume(Assumption::Elements(list.clone(), Ty::Arr));
                let (value, length) = (self.storable(ty), list.clone().dot("length"));
                let growth = match self.percent(70) {
                    true => list.method("push", [value]),
                    false => list.at(length.clone()).assign(value),
                };
                Stmt::when(length.op("<", number(self.pick(&[9, 18, 34]))), growth)
            }
            (Ty::Arr, 3) => {
                observe([self.list(Ty::Arr).method(self.pick(&["pop", "pop", "shift"]), [])]).into()
            }
            (Ty::Arr, 4) if self.percent(50) => {
                let length = self.number_variable(Ty::Int).op("&", number(7));
                self.list(Ty::Arr).dot("length").assign(length).into()
            }
            _ => {
                let place = self.element();
                self.store(place, ty).into()
            }
        };
        self.emit(change);
        Some(())
    }

    /// A place that holds a number, of a kind that this section is about.
    pub fn place(&mut self) -> Option<Expr> {
        let weight =
            |topics: &[Topic]| topics.iter().map(|&it| self.swarm.emphasis(it)).sum::<usize>();
        let elements = 2 * weight(&[Topic::Arrays, Topic::TypedArrays]);
        let properties =
            1 + 2 * weight(&[Topic::Objects, Topic::Prototypes, Topic::Allocation, Topic::Proxies]);
        let variables = 1 + weight(&[Topic::Closures, Topic::Hooks]);
        match self.below(elements + properties + variables) {
            ticket if ticket < elements => Some(self.element()),
            ticket if ticket < elements + properties => self.property(Ty::Num),
            _ if self.percent(40) => {
                Some(self.global(Ty::Int)).filter(|it| it.is_assignable).map(|it| it.read())
            }
            _ => self.assignable(Ty::Num),
        }
    }
}
