//! Functions: their frames, parameters and bodies.

use birdstrike_syntax::ast::{Expr, Function, Stmt, name, number, prefix, string};

use crate::dialect::Part;
use crate::generator::{Frame, Generator};
use crate::scopes::{Binding, Variable};
use crate::swarm::Topic;
use crate::types::{KEYS, Ty};

/// What kind of function to build.
#[derive(Clone, Copy)]
pub struct Shape<'s> {
    pub parameters: &'s [Ty],
    /// `None` for a subject, which returns its locals.
    pub result: Option<Ty>,
    pub this: Option<Ty>,
    /// Its key, if it may use `super`.
    pub method: Option<&'static str>,
    /// It gets the lower of this and the rank of the code around it.
    pub rank: usize,
    pub is_arrow: bool,
    pub is_async: bool,
    pub is_generator: bool,
    /// Whether its parameters may have defaults, patterns and a rest.
    pub is_fancy: bool,
}

impl<'s> Shape<'s> {
    pub fn plain(parameters: &'s [Ty]) -> Self {
        Shape {
            parameters,
            result: Some(Ty::Num),
            this: None,
            method: None,
            rank: KEYS.len(),
            is_arrow: false,
            is_async: false,
            is_generator: false,
            is_fancy: false,
        }
    }

    pub fn method(parameters: &'s [Ty]) -> Self {
        Shape { this: Some(Ty::Obj), ..Shape::plain(parameters) }
    }
}

impl Generator {
    pub fn function(&mut self, shape: Shape, body: impl FnOnce(&mut Self)) -> Function {
        let parameter = |ty: &Ty| Variable::new(&self.fresh_name("q"), *ty).assignable().used();
        let parameters = Vec::from_iter(shape.parameters.iter().map(parameter));
        self.nested(|g| g.function_of(shape, parameters, body))
    }

    pub fn function_of(
        &mut self,
        shape: Shape,
        variables: Vec<Variable>,
        body: impl FnOnce(&mut Self),
    ) -> Function {
        let outer = &self.frame;
        let own = Frame {
            this: shape.this,
            method: shape.method,
            has_arguments: true,
            ..Frame::default()
        };
        let frame = Frame {
            is_strict: outer.is_strict,
            has_private_names: outer.has_private_names,
            has_parent: outer.has_parent,
            rank: shape.rank.min(outer.rank),
            result: shape.result,
            may_return: true,
            may_await: false,
            may_yield: false,
            is_constant: false,
            keeps_log: false,
            jumps: Vec::new(),
            ..if shape.is_arrow { outer.clone() } else { own }
        };
        // A function in an expression has less room for expressions of its own.
        let depth = self.depth;
        self.depth = self.nesting.saturating_sub(1).min(3);
        self.scopes.open_function();
        let mut parameters = Vec::new();
        let body = self.in_frame(frame, |g| {
            g.collect(|g| {
                parameters = g.parameters(variables, shape.is_fancy);
                let is_simple = parameters.iter().all(|it| matches!(it, Expr::Name(_)));
                if is_simple && !g.frame.is_strict && g.percent(15) {
                    g.frame.is_strict = true;
                    g.emit(string("use strict"));
                }
                (g.frame.may_await, g.frame.may_yield) = (shape.is_async, shape.is_generator);
                body(g);
            })
        });
        self.scopes.close();
        self.depth = depth;
        let Shape { is_arrow, is_async, is_generator, .. } = shape;
        Function { name: None, is_arrow, is_async, is_generator, parameters, body }
    }

    fn parameters(&mut self, variables: Vec<Variable>, is_fancy: bool) -> Vec<Expr> {
        let is_fancy = is_fancy
            && self.has(Part::Destructuring)
            && (self.wants(Topic::Patterns, 70) || self.percent(35));
        let (mut parameters, count) = (Vec::new(), variables.len());
        for (position, mut variable) in variables.into_iter().enumerate() {
            let mut parameter = variable.read();
            match self.below(4) {
                0 if is_fancy => parameter = parameter.assign(self.storable(variable.ty)),
                1 | 2 if is_fancy && position + 1 == count && variable.ty.is_number() => {
                    (parameter, variable.ty, variable.is_used) =
                        (parameter.spread(), Ty::Arr, false);
                }
                _ => {}
            }
            self.scopes.reserve(&variable.name, Binding::Parameter);
            self.scopes.add(variable);
            parameters.push(parameter);
        }
        if is_fancy && self.percent(30) && !matches!(parameters.last(), Some(Expr::Spread(_))) {
            let ty = self.pick(&[Ty::Arr, Ty::Obj]);
            let default = self.leaf(ty);
            parameters.push(self.binding_pattern("var", ty).assign(default));
        }
        parameters
    }

    /// A few statements and a `return`.
    pub fn short_body(&mut self) {
        if self.may_nest() {
            self.statements(&[0, 0, 0, 1, 1, 2]);
        }
        let ty = self.frame.result.unwrap_or(Ty::Num);
        let value = match self.below(12) {
            0..=4
                if ty.is_number()
                    && self.frame.has_parent
                    && let Some(key) = self.frame.method =>
            {
                self.super_use(key)
            }
            0..=9 if ty.is_number() && self.frame.this.is_some() => self.property(ty),
            _ => None,
        };
        let value = match value {
            Some(value) => value.op(self.pick(&["-", "*", "^"]), self.leaf(Ty::Int)),
            None if ty.is_number() && self.percent(50) => self.expr(ty).op("-", self.leaf(Ty::Int)),
            None if ty == Ty::Bool => self.condition(),
            None => self.storable(ty),
        };
        self.observe_unused();
        self.emit(Stmt::Return(value));
    }

    /// The `return` of the function that is being built.
    pub fn leave(&mut self) -> Stmt {
        Stmt::Return(match self.frame.result {
            Some(ty) => self.storable(ty),
            None => self.results(),
        })
    }

    /// A function from numbers to a number.
    pub fn callee(&mut self) -> Expr {
        let is_global = self.frame.is_constant;
        match self.below(16) {
            0..=7 if self.may_nest() && self.is_on(Topic::Closures) && is_global => {
                self.leaf(Ty::Factory).call([self.literal(Ty::Int)])
            }
            8 if self.may_nest() => {
                let function = self.leaf(Ty::Func);
                let bound = self.several(&[1, 1, 2, 3], |g| g.part(Ty::Int));
                function.method("bind", bound)
            }
            9 if is_global => name("Math").dot(self.pick(&["max", "min", "abs", "floor"])),
            10..=12 if self.may_nest() && self.is_on(Topic::Proxies) => {
                let target = self.plain_callee().into();
                self.proxy(target)
            }
            _ => self.plain_callee().into(),
        }
    }

    fn plain_callee(&mut self) -> Function {
        let parameters = self.pick(&[
            &[Ty::Int, Ty::Int][..],
            &[Ty::Int, Ty::Num],
            &[Ty::Int],
            &[Ty::Num, Ty::Int, Ty::Int],
        ]);
        let is_arrow = self.has_edition(2015) && self.percent(30);
        self.function(Shape { is_arrow, is_fancy: true, ..Shape::plain(parameters) }, |g| {
            if !is_arrow && g.percent(40) {
                g.use_of_frame();
            }
            g.short_body();
        })
    }

    /// Looks at how the function was called.
    fn use_of_frame(&mut self) {
        let (arguments, index) = (name("arguments"), number(self.pick(&[0, 0, 1, 2, 3])));
        match self.below(8) {
            0 | 1 => _ = self.bind(arguments.dot("length"), Ty::Int),
            2 | 3 => _ = self.bind(arguments.at(index), Ty::Int),
            4 => {
                // In sloppy code the two are one variable.
                let (parameter, element) = (self.assignable(Ty::Num), arguments.at(index));
                let mut places = [parameter.unwrap_or(element.clone()), element];
                places.rotate_left(self.below(2));
                let [written, read] = places;
                let store = self.store(written, Ty::Int);
                self.emit(store);
                self.bind(read, Ty::Int);
            }
            5 if self.may_nest() => {
                let call = self.leaf(Ty::Func).method("apply", [name("this"), arguments]);
                self.bind(call, Ty::Num);
            }
            6 if self.percent(50) => _ = self.bind(arguments, Ty::Opaque),
            6 => _ = self.bind(prefix("typeof", name("this")), Ty::Str),
            _ => _ = self.bind(name("this"), Ty::Opaque),
        }
    }

    /// Its closures share their code, and each has variables of its own.
    pub fn factory(&mut self) -> Expr {
        self.closure_over(&[Ty::Int], |g| g.plain_callee().into()).into()
    }

    /// A function that declares a variable or two, and returns what `inner` builds over them.
    pub fn closure_over(
        &mut self,
        parameters: &[Ty],
        inner: impl FnOnce(&mut Self) -> Expr,
    ) -> Function {
        let nesting = self.nesting;
        self.function(Shape::plain(parameters), |g| {
            for _ in 0..g.pick(&[1, 1, 2]) {
                let ty = g.pick(&[Ty::Int, Ty::Int, Ty::Num]);
                let value = g
                    .variable(|it| it.name.starts_with('q'))
                    .map_or_else(|| g.literal(ty), |it| it.read());
                let keyword = g.pick(&["let", "let", "var", "const"]);
                g.bind_with(keyword, value, ty);
            }
            g.nesting = nesting;
            let inner = inner(g);
            g.nesting = nesting + 1;
            g.emit(Stmt::Return(inner));
        })
    }

    pub fn local_function(&mut self) -> Option<()> {
        let mut function = self.may_nest().then(|| self.plain_callee())?;
        if function.is_arrow || !self.has_edition(2015) {
            self.bind_with("const", function.into(), Ty::Func);
        } else {
            let variable =
                Variable { rank: self.frame.rank, cost: 12, ..self.new_local("const", Ty::Func) };
            function.name = Some(variable.name.clone());
            self.emit(Stmt::Function(function));
            self.scopes.add(variable);
        }
        Some(())
    }
}
