//! Changes to the shape of an object, the kind of an array, a prototype chain or a builtin.
//!
//! A subject may make them itself. The driver makes them between and inside its calls, as *churn*.

use birdstrike_syntax::ast::{
    Expr, Function, Key, Stmt, array, name, number, path, prefix, record, string,
};

use super::Edge;
use crate::dialect::Part;
use crate::generator::Generator;
use crate::prelude::{apply, observe};
use crate::swarm::Topic;
use crate::types::{KEYS, Ty, known_key, rank_of};

fn parent_of(object: Expr) -> Expr {
    path("Object.getPrototypeOf").call([object])
}

impl Generator {
    pub fn reshape(&mut self) -> Option<()> {
        let place = if self.wants(Topic::Arrays, 60) || self.wants(Topic::TypedArrays, 60) {
            self.element()
        } else {
            let key = self.choose.pick_if_any(&self.section.keys).unwrap_or("a");
            self.leaf(Ty::Obj).dot(key)
        };
        self.reshape_at(&place)
    }

    /// Changes the object that `place` is in.
    pub fn reshape_at(&mut self, place: &Expr) -> Option<()> {
        let Expr::Member(object, key) = place else { return None };
        let Expr::Name(id) = &**object else { return None };
        let ty = self.scopes.find(id).filter(|_| !self.recipe.without_churn)?.ty;
        let change = self.nested(|g| match (ty, key) {
            (Ty::Arr | Ty::Typed, _) => g.change_elements(name(id), ty),
            (_, Key::Name(key)) if key.starts_with('#') => g.redefinition(name(id), "a".into()),
            _ => g.change_property(name(id), key.clone()),
        });
        // One that is made in every call changes nothing after the first.
        let change = if self.frame.is_constant || self.percent(50) {
            change
        } else {
            self.cold_condition().op("&&", change)
        };
        self.emit(change);
        Some(())
    }

    /// A new value for a key, of its own type or of another.
    pub fn value_for(&mut self, key: &str) -> Expr {
        match KEYS[rank_of(key)].1 {
            Ty::Func => self.method_function(false).into(),
            ty if !self.recipe.without_widening && self.nesting < 4 && self.percent(45) => {
                self.constantly(|g| g.wider(ty))
            }
            ty => self.part(ty),
        }
    }

    /// Changes what `object[key]` finds, in the object or up its chain.
    pub fn change_property(&mut self, object: Expr, key: Key) -> Expr {
        let known = known_key(&key);
        let is_inherited = matches!(known, Some("c" | "s" | "p" | "m"));
        let mut holder = object;
        for _ in 0..self.pick(if is_inherited {
            &[0, 0, 1, 1, 1, 2, 2, 3]
        } else {
            &[0, 0, 0, 0, 0, 0, 1, 2]
        }) {
            holder = parent_of(holder);
        }
        // A computed key could be an index, which on a builtin prototype would blind the observer.
        let key = if known.is_some() || matches!(holder, Expr::Name(_)) { key } else { "c".into() };
        let may_store = known.map_or(0, rank_of) < self.frame.rank;
        match self.below(16) {
            0..=4 if may_store => holder.get(key).assign(self.value_for(known.unwrap_or("a"))),
            5 => holder.dot(self.pick(&["k0", "k1", "k2"])).assign(number(1)),
            6 => name("Object")
                .method(self.pick(&["freeze", "freeze", "seal", "preventExtensions"]), [holder]),
            7 | 8 if self.has_edition(2015) && self.nesting < 4 => {
                self.change_parent(holder, known.unwrap_or("a"))
            }
            _ => self.redefinition(holder, key),
        }
    }

    /// Gives `holder` another prototype, which mostly has its own `key`. Needs ES2015.
    pub fn change_parent(&mut self, holder: Expr, key: &str) -> Expr {
        let old = parent_of(holder.clone());
        let parent = match self.below(7) {
            0 => name("null"),
            1 => self.leaf(Ty::Obj),
            2 if self.has(Part::Proxies) => self.proxy(old),
            // The old chain goes on behind it, where only the proxy's own methods lead.
            3 if self.has(Part::Proxies) => self.proxy(record([("__proto__", old)])),
            _ => record([("__proto__", old), (key, self.value_for(key))]),
        };
        path("Reflect.setPrototypeOf").call([holder, parent])
    }

    /// Deletes or redefines a property, which runs none of its accessors.
    pub fn redefinition(&mut self, holder: Expr, key: Key) -> Expr {
        if self.percent(25) {
            let key = if self.percent(30) { self.pick(&["a", "b"]).into() } else { key };
            return prefix("delete", holder.get(key));
        }
        let known = known_key(&key);
        let descriptor = match known {
            Some("m") => record([("value", self.value_for("m")), ("configurable", name("true"))]),
            _ => self.nested(|g| g.descriptor(known.unwrap_or("a"))),
        };
        let owner = if self.has_edition(2015) && self.percent(70) { "Reflect" } else { "Object" };
        name(owner).method("defineProperty", [holder, key.into(), descriptor])
    }

    /// Gives a configurable global a new value, in a property that is new or of another kind.
    pub fn redefine_global(&mut self, id: &str, value: Expr) -> Expr {
        let place = name("$global").dot(id);
        let descriptor = match self.below(3) {
            // The value comes first: it may read the global, or throw.
            0 => {
                return place.clone().assign(array([value, prefix("delete", place)]).at(number(0)));
            }
            1 => record([("value", value), ("writable", name("false"))]),
            _ => {
                let told = observe([string(id)]).into();
                let getter = Function::new(&[], vec![told, Stmt::Return(name("v"))]);
                let setter = Function::new(&["w"], vec![name("v").assign(name("w")).into()]);
                let pair = record([("get", getter.into()), ("set", setter.into())]);
                Expr::from(Function::new(&["v"], vec![Stmt::Return(pair)])).call([value])
            }
        };
        path("Object.defineProperty").call([name("$global"), string(id), descriptor])
    }

    pub fn change_elements(&mut self, list: Expr, ty: Ty) -> Expr {
        let index = number(self.pick(&[0, 0, 1, 1, 2, 3, 4, 7]));
        let element = list.clone().at(index.clone());
        if ty == Ty::Typed {
            return match self.below(8) {
                0..=3 if self.has(Part::ResizableBuffers) => list
                    .dot("buffer")
                    .method("resize", [number(self.pick(&[0, 2, 4, 8, 12, 40, 64]))]),
                4 if self.has(Part::ResizableBuffers) => list.dot("buffer").method("transfer", []),
                5 => path("Object.defineProperty").call([
                    list,
                    string("length"),
                    record([("value", index)]),
                ]),
                _ => element.assign(self.literal(Ty::Num)),
            };
        }
        let literal = self.scopes.globals().iter().find(|it| it.read() == list);
        let literal = literal.and_then(|it| it.literal.as_ref());
        let has_holes = matches!(literal, Some(Expr::Array(items)) if items.contains(&Expr::Hole));
        // What a hole reads as depends on the prototypes alone.
        if has_holes && self.percent(50) {
            return path("Array.prototype").method("push", (40..48).map(number));
        }
        match self.below(24) {
            0..=3 if !self.recipe.without_widening => {
                element.assign(self.constantly(|g| g.wider(Ty::Int)))
            }
            4 | 5 => prefix("delete", element),
            6..=8 => list.dot("length").assign(number(self.pick(&[0, 1, 2, 3, 6, 12]))),
            9 => list
                .at(number(self.pick(&[9, 17, 40, 70, 1100])))
                .assign(self.constant(Ty::Int, Edge::Tame)),
            10 => {
                name("Object").method(self.pick(&["freeze", "seal", "preventExtensions"]), [list])
            }
            11 => self.redefinition(list, index.into()),
            12 => path("Object.defineProperty").call([
                list,
                string("length"),
                record([("writable", name("false"))]),
            ]),
            13 if self.has_edition(2015) => {
                path("Object.setPrototypeOf").call([list, array((5..13).map(number))])
            }
            13..=15 => {
                let inherited = match self.percent(70) {
                    true => path("Array.prototype").method("push", (40..48).map(number)),
                    false => path("Object.prototype").at(index).assign(number(42)),
                };
                prefix("delete", element).then(inherited)
            }
            16 if self.has_edition(2015)
                && let Some(species) = self.well_known("species") =>
            {
                let constructor = self.hook_function(array([number(7)])).into();
                list.dot("constructor").assign(Expr::Object(vec![
                    birdstrike_syntax::ast::Member::Value(species, constructor),
                ]))
            }
            17 => list.method(self.pick(&["pop", "shift", "reverse"]), []),
            _ => list.clone().dot("length").op("<", number(30)).op(
                "&&",
                list.method(
                    "push",
                    (0..self.pick(&[1, 2, 9])).map(|it| number(50 - 99 * (it % 2) + it)),
                ),
            ),
        }
    }

    /// Replaces a function by one that shows that it ran, and mostly does the same.
    pub fn replace_builtin(&mut self, holder: Expr, key: Key) -> Expr {
        let is_math = holder == name("Math");
        let place = holder.get(key);
        let mut result = apply(name("old"), name("this"), name("arguments"));
        if is_math {
            result = result.op("+", self.constant(Ty::Num, Edge::Tame));
        }
        let replacement = Function::new(&[], vec![self.tick().into(), Stmt::Return(result)]);
        let wrap = Function::new(&["old"], vec![Stmt::Return(replacement.into())]);
        place.clone().assign(Expr::from(wrap).call([place]))
    }

    /// Changes a step of the way in which arrays are iterated.
    pub fn change_iteration(&mut self) -> Option<Expr> {
        let iterator = self.well_known("iterator")?;
        let prototype = parent_of(array([]).get(iterator.clone()).call([]));
        Some(match self.below(4) {
            0 => self.replace_builtin(path("Array.prototype"), iterator),
            1 => self.replace_builtin(prototype, "next".into()),
            2 => prototype.dot("return").assign(self.hook_function(record([])).into()),
            _ => {
                let list = self.leaf(Ty::Arr);
                self.replace_builtin(list, iterator)
            }
        })
    }
}
