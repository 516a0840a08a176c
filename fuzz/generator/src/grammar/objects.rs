//! New values of each type.

use birdstrike_syntax::ast::{
    Expr, Function, Key, Member, Stmt, array, name, number, path, prefix, record, string,
};

use super::{Edge, Shape};
use crate::dialect::Part;
use crate::generator::{Frame, Generator};
use crate::prelude::{apply, observe};
use crate::regexp;
use crate::swarm::Topic;
use crate::types::{KEYS, Ty, rank_of};

/// With the size of an element.
const INTEGER_ARRAYS: &[(&str, i32)] = &[
    ("Int8Array", 1),
    ("Uint8Array", 1),
    ("Uint8ClampedArray", 1),
    ("Int16Array", 2),
    ("Uint16Array", 2),
    ("Int32Array", 4),
    ("Uint32Array", 4),
    ("Uint32Array", 4),
];
const TRAPS: &[&str] = &[
    "get",
    "get",
    "set",
    "set",
    "has",
    "deleteProperty",
    "defineProperty",
    "ownKeys",
    "getPrototypeOf",
    "setPrototypeOf",
    "getOwnPropertyDescriptor",
    "isExtensible",
    "preventExtensions",
    "apply",
    "construct",
];

impl Generator {
    pub fn allocation(&mut self, ty: Ty) -> Option<Expr> {
        self.may_nest().then(|| self.fresh(ty))
    }

    /// A literal, or the nearest thing to one.
    pub fn fresh(&mut self, ty: Ty) -> Expr {
        match ty {
            Ty::Int | Ty::Num | Ty::Bool | Ty::Str | Ty::Big | Ty::Any | Ty::Opaque => {
                self.literal(ty)
            }
            Ty::Sym if self.percent(30) => path("Symbol.for").call([string("a")]),
            Ty::Sym => name("Symbol").call([string(self.pick(&["a", "b"]))]),
            Ty::Obj => self.nested(Self::object),
            Ty::Instance => self.construction(),
            Ty::Hooked => self.nested(Self::hooked),
            Ty::Arr => self.nested(Self::list_literal),
            Ty::Typed => self.typed_array(),
            Ty::Bytes => name("Uint8Array").construct([self.constantly(Self::elements)]),
            Ty::Buffer => self.buffer("ArrayBuffer"),
            Ty::SharedBuffer => self.buffer("SharedArrayBuffer"),
            Ty::View => self.view("DataView", 1),
            Ty::Func => self.callee(),
            Ty::Factory => self.factory(),
            Ty::Class if self.has(Part::Classes) && self.may_nest() => self.class(None).into(),
            Ty::Class => self.global(ty).read(),
            Ty::Iterable | Ty::Iterator | Ty::Generator | Ty::AsyncGenerator => {
                self.nested(|g| g.iterable(ty))
            }
            Ty::Promise => self.nested(Self::promise),
            Ty::Map => name("Map").construct([self.fresh(Ty::Entries)]),
            Ty::Set => name("Set").construct([self.elements()]),
            Ty::WeakMap => {
                name("WeakMap").construct([array([array([self.leaf(Ty::Obj), number(1)])])])
            }
            Ty::WeakSet => name("WeakSet").construct([array([self.leaf(Ty::Obj)])]),
            Ty::WeakRef => name("WeakRef").construct([self.leaf(Ty::Obj)]),
            Ty::Registry => name("FinalizationRegistry").construct([name("Boolean")]),
            Ty::RegExp => {
                let drawn = regexp::draw(&mut self.choose, self.recipe.dialect);
                self.section.texts.extend(drawn.subjects);
                Expr::RegExp { pattern: drawn.pattern, flags: drawn.flags }
            }
            Ty::Date => {
                let times = [
                    0.0,
                    -1.0,
                    951782400000.0,
                    1709251199999.0,
                    -62198755200001.0,
                    8.64e15,
                    f64::NAN,
                ];
                name("Date").construct([number(self.pick(&times))])
            }
            Ty::Error => name(self.pick(&["Error", "RangeError", "TypeError"]))
                .construct([self.literal(Ty::Str)]),
            Ty::Resource => self.resource("dispose"),
            Ty::Stack => name("DisposableStack").construct([]),
            Ty::AsyncStack => name("AsyncDisposableStack").construct([]),
            _ => self.nested(|g| g.argument_for(ty)),
        }
    }

    /// A part of a literal. Past some nesting it is a constant, so that literals end.
    pub fn part(&mut self, ty: Ty) -> Expr {
        match ty.has_identity() {
            true if self.nesting > 3 => self.literal(Ty::Int),
            false if self.nesting > 4 => self.literal(ty),
            _ => self.storable(ty),
        }
    }

    fn object(&mut self) -> Expr {
        let may_nest = self.nesting < 3;
        match self.below(20) {
            0..=9 if may_nest && self.is_on(Topic::Proxies) => {
                let target = self.object_literal();
                self.proxy(target)
            }
            0..=5 if may_nest && self.is_on(Topic::Sizes) => self.large_object(),
            1..=4 if may_nest && self.is_on(Topic::Prototypes) => {
                path("Object.create").call([self.leaf(Ty::Obj)])
            }
            5 if may_nest && self.has_edition(2015) && self.frame.is_constant => {
                let exotic = match self.below(5) {
                    0 => self.elements(),
                    1 => name("Object").call([self.literal(Ty::Str)]),
                    2 if self.has(Part::TypedArrays) => name("Int8Array").construct([number(2)]),
                    3 => self.arguments_object(),
                    _ => path("Object.create").call([name("null")]),
                };
                path("Object.assign").call([exotic, record([("a", number(1)), ("b", number(0.5))])])
            }
            _ => self.object_literal(),
        }
    }

    pub fn object_literal(&mut self) -> Expr {
        let mut members = Vec::new();
        let (may_nest, is_modern) = (self.nesting < 3, self.has_edition(2015));
        for (&(key, ty), rate) in KEYS.iter().zip([92, 85, 25, 15, 12]) {
            if self.percent(rate) {
                let is_computed = is_modern && self.percent(4);
                let key = if is_computed { string(key).into() } else { key.into() };
                members.push(Member::Value(key, self.part(ty)));
            }
        }
        if may_nest && (self.wants(Topic::Hooks, 45) || self.wants(Topic::Prototypes, 25)) {
            members.extend(self.accessors("p", is_modern));
        }
        match self.below(24) {
            0 => {
                members.push(Member::Value(self.pick(&["0", "1", "3"]).into(), self.part(Ty::Int)))
            }
            1 | 2 if may_nest && is_modern => {
                members.push(Member::Value("__proto__".into(), self.leaf(Ty::Obj)))
            }
            3 if may_nest && self.has(Part::Destructuring) && !self.frame.is_constant => {
                members.push(Member::Bare(self.leaf(Ty::Obj).spread()));
            }
            4 if is_modern && !self.frame.is_constant => {
                let variable = self.variable(|it| it.ty.is_number() && !it.may_be_joined);
                members.extend(variable.map(|it| Member::Bare(it.read())));
            }
            5..=15 if self.is_on(Topic::Symbols) => {
                members.push(Member::Value(self.leaf(Ty::Sym).into(), self.part(Ty::Int)));
            }
            _ => {}
        }
        if self.percent(25) && !members.is_empty() {
            let first = self.below(members.len());
            members.rotate_left(first);
        }
        Expr::Object(members)
    }

    /// A method of an object literal, in the spelling that the engine has.
    pub fn method_member(&self, key: Key, function: Function) -> Member {
        match self.has_edition(2015) {
            true => Member::Method(key, function),
            false => Member::Value(key, function.into()),
        }
    }

    /// What an engine calls by itself: a `valueOf`, a trap, a `next`. It has effects, but does
    /// nothing that could call it again.
    pub fn hook_function(&mut self, result: Expr) -> Function {
        let frame =
            Frame { is_constant: true, is_strict: self.frame.is_strict, ..Frame::default() };
        let body = self.in_frame(frame, |g| {
            g.collect(|g| {
                match g.below(8) {
                    0 if let Some(place) = g.assignable(Ty::Num) => {
                        let value = g.literal(Ty::Int);
                        g.emit(place.assign(value));
                    }
                    1 if g.may_nest() => _ = g.reshape(),
                    3 | 4
                        if let Some(seen) =
                            g.variable(|it| it.is_assignable && it.ty.is_number()) =>
                    {
                        g.emit(observe([seen.read()]))
                    }
                    2 if g.is_on(Topic::Exceptions) => {
                        let is_due = g.tick().op("===", number(3));
                        g.emit(Stmt::when(is_due, Stmt::Throw(number(3))));
                    }
                    _ => {}
                }
                let tick = g.tick();
                g.out.extend([tick.into(), Stmt::Return(result)]);
            })
        });
        Function::new(&[], body)
    }

    fn hooked(&mut self) -> Expr {
        let ty = self.pick(&[Ty::Int, Ty::Int, Ty::Int, Ty::Num, Ty::Any]);
        let edge = self.pick(&[Edge::Tame, Edge::Mild]);
        let result = self.constant(ty, edge);
        let key = match self.below(6) {
            0 => self
                .well_known("toPrimitive")
                .filter(|_| self.has_edition(2015))
                .unwrap_or("valueOf".into()),
            1 => "toString".into(),
            _ => "valueOf".into(),
        };
        let mut function = self.hook_function(result);
        if matches!(key, Key::Computed(_)) {
            function.parameters.push(name("hint"));
            function.body.insert(0, observe([name("hint")]).into());
        }
        Expr::Object(vec![self.method_member(key, function)])
    }

    /// An array literal of one of the kinds that engines store differently.
    pub fn elements(&mut self) -> Expr {
        let ty = self.pick(&[Ty::Int, Ty::Int, Ty::Int, Ty::Num, Ty::Num, Ty::Any]);
        let hole_rate = self.pick(&[0, 0, 30]);
        let lengths: &[usize] = if self.frame.is_constant {
            &[0, 1, 2, 3, 4, 4, 4, 5, 6, 8, 8, 9]
        } else {
            &[0, 1, 2, 2, 3, 3, 4]
        };
        array(self.several(lengths, |g| if g.percent(hole_rate) { Expr::Hole } else { g.part(ty) }))
    }

    fn list_literal(&mut self) -> Expr {
        match self.below(24) {
            0 => name("Array").construct([number(self.pick(&[0, 2, 4, 8]))]),
            1..=8 if self.is_on(Topic::Sizes) => self.large_array(),
            2..=6 if self.is_on(Topic::Proxies) => {
                let target = self.elements();
                self.proxy(target)
            }
            9 if self.may_nest() => array([self.elements(), self.part(Ty::Int), self.elements()]),
            _ => self.elements(),
        }
    }

    pub fn arguments_object(&mut self) -> Expr {
        let mut body = vec![Stmt::Return(name("arguments"))];
        if self.percent(40) {
            body.insert(0, string("use strict").into());
        }
        Expr::from(Function::new(&["a", "b"], body))
            .call(self.several(&[1, 2, 3, 4], |g| g.part(Ty::Int)))
    }

    fn buffer(&mut self, class: &str) -> Expr {
        let length = self.pick(&[8, 16, 16, 32]);
        let is_resizable = self.has(Part::ResizableBuffers) && self.percent(30);
        // Among zeros, a read of the wrong bytes would not show.
        let bytes = array((0..length).map(|index| number((index * 73 + 131) % 256)));
        if class == "ArrayBuffer" && !is_resizable {
            return name("Uint8Array").construct([bytes]).dot("buffer");
        }
        let options = is_resizable.then(|| record([("maxByteLength", number(64))]));
        let buffer = name(class).construct([number(length)].into_iter().chain(options));
        match self.has_edition(2015) {
            true => path("Object.assign")
                .call([name("Uint8Array").construct([buffer]), bytes])
                .dot("buffer"),
            false => buffer,
        }
    }

    fn view(&mut self, class: &str, element_size: i32) -> Expr {
        let mut arguments = vec![self.leaf(Ty::Buffer)];
        if self.percent(30) {
            arguments.push(number(self.pick(&[0, 4, element_size])));
            arguments.extend(self.percent(50).then(|| number(4 / element_size)));
        }
        name(class).construct(arguments)
    }

    /// Floats have buffers of their own, as the bits of a NaN are open.
    fn typed_array(&mut self) -> Expr {
        let (class, element_size) = self.pick(INTEGER_ARRAYS);
        let has_buffer = self.scopes.visible().any(|it| it.ty == Ty::Buffer);
        let kinds = if has_buffer { 14 } else { 22 };
        let class = match self.below(kinds) {
            0..=10 => return self.view(class, element_size),
            11..=13 => "Float64Array",
            14 | 15 => "Float32Array",
            16 if self.has_edition(2025) => "Float16Array",
            17 if self.has(Part::BigInt) && (self.is_on(Topic::BigInts) || self.percent(30)) => {
                let class = name(self.pick(&["BigInt64Array", "BigUint64Array"]));
                return class.construct([array(self.several(&[2, 4], |g| g.literal(Ty::Big)))]);
            }
            _ => class,
        };
        name(class).construct([array(self.several(&[1, 2, 4, 4, 5, 8, 9], |g| g.literal(Ty::Num)))])
    }

    /// A proxy whose traps show that they ran, and mostly do what the target would.
    pub fn proxy(&mut self, target: Expr) -> Expr {
        let trap = |g: &mut Self| {
            let trap = g.pick(TRAPS);
            let forward = apply(name("Reflect").dot(trap), name("null"), name("arguments"));
            // The observer sets the other traps off too, and a wrong answer would blind it.
            let lies = matches!(trap, "get" | "set" | "has" | "deleteProperty" | "defineProperty")
                && g.percent(20);
            let result = match lies {
                true => prefix("typeof", name("key"))
                    .op("===", string("symbol"))
                    .select(forward, g.constant(Ty::Any, Edge::Mild)),
                false => forward,
            };
            let body = vec![g.tick().into(), Stmt::Return(result)];
            Member::Method(trap.into(), Function::new(&["target", "key"], body))
        };
        name("Proxy").construct([target, Expr::Object(self.several(&[0, 1, 2, 3], trap))])
    }

    /// A getter, a setter or both.
    pub fn accessors(&mut self, key: &'static str, has_super: bool) -> Vec<Member> {
        let (getter, setter) = self.accessor_functions(key, has_super);
        let getter = getter.map(|it| Member::Get(key.into(), it));
        getter.into_iter().chain(setter.map(|it| Member::Set(key.into(), it))).collect()
    }

    pub fn accessor_functions(
        &mut self,
        key: &'static str,
        has_super: bool,
    ) -> (Option<Function>, Option<Function>) {
        let shape =
            Shape { rank: rank_of(key), method: has_super.then_some(key), ..Shape::method(&[]) };
        let which = self.below(8);
        let getter = (which != 0).then(|| {
            self.function(shape, |g| {
                g.accessor_effect(key);
                g.short_body();
            })
        });
        let setter = (which < 6).then(|| {
            self.function(Shape { parameters: &[Ty::Int], ..shape }, |g| {
                let value = g.scopes.innermost().variables[0].read();
                g.accessor_effect(key);
                let backing = if g.frame.rank > 0 {
                    name("this").dot("a").assign(value)
                } else {
                    observe([value])
                };
                g.emit(backing);
                if g.percent(30) {
                    g.short_body();
                }
            })
        });
        (getter, setter)
    }

    fn accessor_effect(&mut self, key: &'static str) {
        if self.wants(Topic::Hooks, 70) || self.percent(15) {
            let tick = self.tick();
            self.emit(tick);
        }
        if self.percent(12)
            && self.may_nest()
            && !self.recipe.without_churn
            && !key.starts_with('#')
        {
            let change = self.constantly(|g| g.redefinition(name("this"), key.into()));
            self.emit(change);
        }
    }

    /// An object that stays in the function, if nothing but a deopt needs it, with some uses.
    pub fn local_object(&mut self) -> Option<()> {
        let ty = self.pick(&[Ty::Obj, Ty::Obj, Ty::Obj, Ty::Obj, Ty::Instance, Ty::Arr]);
        let mut value =
            self.operation_by(Self::allocation, ty).filter(|_| self.frame.rank > rank_of("o"))?;
        if ty == Ty::Obj && self.percent(50) {
            value = record([("a", self.leaf(Ty::Int)), ("b", self.leaf(Ty::Num))]);
        }
        let object = self.bind(value, ty).read();
        self.several(&[1, 1, 2, 3], |g| g.use_of_local(&object, ty));
        Some(())
    }

    fn use_of_local(&mut self, object: &Expr, ty: Ty) {
        let key = if ty == Ty::Arr {
            number(self.pick(&[0, 0, 1, 2])).into()
        } else {
            Key::from(self.pick(&["a", "a", "a", "b", "b", "c"]))
        };
        let field = object.clone().get(key);
        match self.below(14) {
            0..=8 => self.layered(&mut |g| {
                let store = g.store(field.clone(), Ty::Int);
                g.emit(store);
            }),
            9 => _ = self.bind(object.clone(), ty),
            10 if ty != Ty::Arr => {
                let other = if self.percent(50) { object.clone() } else { self.leaf(Ty::Obj) };
                self.emit(other.dot("o").assign(object.clone()));
            }
            11 | 12 => _ = self.cold_use(),
            _ => _ = self.bind(field, Ty::Num),
        }
    }
}
