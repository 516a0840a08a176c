//! The ways to call a function.

use birdstrike_syntax::ast::{Expr, Stmt, array, name, number, path};

use super::Shape;
use crate::dialect::Part;
use crate::generator::{Assumption, Generator};
use crate::swarm::Topic;
use crate::types::{KEYS, Ty, rank_of};

impl Generator {
    /// About two numbers, and at times too few or too many.
    pub fn arguments(&mut self) -> Vec<Expr> {
        let mut arguments = self.several(&[2, 2, 2, 2, 2, 1, 1, 0, 3, 3, 4], |g| {
            let ty = g.pick(&[Ty::Int, Ty::Int, Ty::Num]);
            g.part(ty)
        });
        if self.has(Part::Destructuring)
            && !self.frame.is_constant
            && (self.wants(Topic::Patterns, 40) || self.percent(5))
        {
            arguments.truncate(self.below(2));
            arguments.push(self.spread_source().spread());
        }
        arguments
    }

    pub fn call(&mut self, _: Ty) -> Option<Expr> {
        if !self.can_afford(15) || self.nesting > 4 {
            return None;
        }
        let mut callee = self.leaf(Ty::Func);
        if self.percent(15) {
            callee = self.parity().select(callee, self.leaf(Ty::Func));
        }
        let (kind, mut arguments) = (self.below(16), self.arguments());
        let this = |g: &mut Self| if g.percent(50) { name("undefined") } else { g.leaf(Ty::Any) };
        let list = |g: &mut Self, arguments| {
            if g.percent(50) { array(arguments) } else { g.leaf(Ty::Arr) }
        };
        Some(match kind {
            0 | 1 => {
                self.assume(Assumption::Builtin(callee.clone(), "call".into()));
                arguments.insert(0, this(self));
                callee.method("call", arguments)
            }
            2 | 3 => {
                self.assume(Assumption::Builtin(callee.clone(), "apply".into()));
                callee.method("apply", [this(self), list(self, arguments)])
            }
            4 if self.has_edition(2015) && self.percent(40) => {
                path("Reflect.apply").call([callee, this(self), list(self, arguments)])
            }
            5 if self.percent(40) => callee.method("bind", [this(self)]).call(arguments),
            6 if self.has_edition(2015) && self.percent(30) => {
                let values = vec![self.part(Ty::Int)];
                Expr::Template { tag: Some(Box::new(callee)), raw: vec!["1", "\\x32"], values }
            }
            _ => callee.call(arguments),
        })
    }

    pub fn method_call(&mut self, _: Ty) -> Option<Expr> {
        if self.frame.has_private_names
            && self.frame.this.is_some()
            && self.frame.rank > 0
            && self.percent(40)
        {
            return Some(self.branded().method("#n", self.arguments()));
        }
        if self.frame.rank < KEYS.len() || !self.can_afford(10) {
            return None;
        }
        self.spend(6);
        let object = self.expr(Ty::Instance);
        Some(self.property_of(object, "m".into()).call(self.arguments()))
    }

    /// One call of the methods of two classes. Its argument may change the receiver, after the method
    /// has been loaded.
    pub fn polymorphic_call(&mut self) -> Option<()> {
        if self.frame.rank < KEYS.len() || !self.may_nest() || !self.can_afford(50) {
            return None;
        }
        self.spend(6);
        let (first, class) = (self.construction(), self.global(Ty::Class).read());
        let second = class.construct([self.part(Ty::Int), self.part(Ty::Num)]);
        let choice = self.parity().select(first, second);
        let object = self.bind_with("const", choice, Ty::Instance).read();
        let mut argument = self.part(Ty::Int);
        if !self.recipe.without_churn && self.percent(60) {
            let key = self.pick(&["a", "a", "b", "m"]);
            argument =
                self.nested(|g| g.change_property(object.clone(), key.into())).then(argument);
        }
        let call = self.property_of(object, "m".into()).call([argument]);
        self.bind(call, Ty::Num);
        Some(())
    }

    /// What the parent has under the key of this method.
    pub fn super_use(&mut self, key: &'static str) -> Option<Expr> {
        match key {
            "m" if self.frame.rank == rank_of("m") && self.percent(50) => {
                Some(self.property_of(name("super"), "p".into()))
            }
            "m" if self.has_edition(2020) => {
                let method = self.property_of(name("super"), "m".into());
                Some(method.optional().call(self.arguments()).chain())
            }
            "p" => Some(self.property_of(name("super"), "p".into())),
            _ => None,
        }
    }

    pub fn construction(&mut self) -> Expr {
        let class = self.leaf(Ty::Class);
        self.assume(Assumption::Property(class.clone(), "prototype".into()));
        let arguments = if self.percent(80) {
            vec![self.part(Ty::Int), self.part(Ty::Num)]
        } else {
            self.arguments()
        };
        match self.below(20) {
            0 if self.has_edition(2015) => {
                path("Reflect.construct").call([class, array(arguments), self.leaf(Ty::Class)])
            }
            1 if self.percent(40) => class.method("bind", [name("null")]).construct(arguments),
            _ => class.construct(arguments),
        }
    }

    pub fn immediate_call(&mut self, ty: Ty) -> Option<Expr> {
        let is_arrow = self.has_edition(2015) && self.percent(60);
        let shape =
            Shape { result: Some(ty), is_arrow, is_fancy: true, ..Shape::plain(&[Ty::Int]) };
        let function = self.may_nest().then(|| self.function(shape, Self::short_body))?;
        Some(Expr::from(function).call(self.arguments()))
    }

    /// A function that calls itself up to three times over.
    pub fn recursion(&mut self, _: Ty) -> Option<Expr> {
        if !self.may_nest() || !self.can_afford(30) {
            return None;
        }
        let (id, depth) = (self.fresh_name("v"), self.fresh_name("q"));
        let mut function = self.repeated(4, |g| {
            g.function(Shape::plain(&[Ty::Num]), |g| {
                let base = g.leave();
                g.emit(Stmt::when(name(&depth).op("<=", number(0)), base));
                let inner = name(&id).call([name(&depth).op("-", number(1)), g.storable(Ty::Num)]);
                g.bind(inner, Ty::Num);
                g.short_body();
            })
        });
        function.parameters.insert(0, name(&depth));
        function.name = Some(id);
        let depth = self.number_variable(Ty::Int).op("&", number(3));
        Some(Expr::from(function).call([depth, self.storable(Ty::Num)]))
    }
}
