//! A *subject* is a function under test. It has three parameters, and returns its locals.

use birdstrike_syntax::ast::{Expr, Function, Stmt, name};

use crate::generator::Generator;
use crate::grammar::{Edge, Shape};
use crate::input::Input;
use crate::prelude;
use crate::scopes::Variable;
use crate::swarm::Topic;
use crate::types::Ty;

pub struct Subject {
    pub name: String,
    pub inputs: [Input; 3],
    /// For each parameter, whether the body reads it.
    pub is_read: [bool; 3],
    pub cost: usize,
}

/// How often the word is in the statement's text, which takes in the code that it gives to `eval`.
fn mentions(statement: &Stmt, word: &str) -> usize {
    statement.to_string().split(|c: char| !c.is_alphanumeric()).filter(|it| *it == word).count()
}

impl Generator {
    /// The first two are mostly integers, and the third is what the section is about.
    pub fn inputs(&mut self) -> [Input; 3] {
        let by_topic = [
            (Topic::Objects, Ty::Obj),
            (Topic::Reshaping, Ty::Obj),
            (Topic::Proxies, Ty::Obj),
            (Topic::Prototypes, Ty::Instance),
            (Topic::Classes, Ty::Instance),
            (Topic::Arrays, Ty::Arr),
            (Topic::Patterns, Ty::Arr),
            (Topic::Iterators, Ty::Arr),
            (Topic::TypedArrays, Ty::Typed),
            (Topic::Calls, Ty::Func),
            (Topic::Closures, Ty::Func),
            (Topic::Strings, Ty::Str),
            (Topic::RegExps, Ty::Str),
            (Topic::Values, Ty::Any),
            (Topic::BigInts, Ty::Big),
        ];
        let mut options =
            by_topic.map(|(topic, ty)| (ty, self.swarm.emphasis(topic).pow(2))).to_vec();
        options.push((Ty::Num, 10));
        let third = self.choose.weighted(&options, |it| it.1).0;
        let second = if self.percent(if third.has_identity() { 20 } else { 30 }) {
            self.pick(&[third, Ty::Num])
        } else {
            Ty::Int
        };
        let mut inputs = [Ty::Int, second, third].map(|ty| self.input(ty));
        self.relate(&mut inputs);
        inputs
    }

    pub fn subject(&mut self, mut inputs: [Input; 3], body: impl FnOnce(&mut Self)) -> Subject {
        let id = self.fresh_name("f");
        let (is_generator, is_async) =
            (self.wants(Topic::Generators, 75), self.wants(Topic::Async, 85));
        let shape = Shape { result: None, is_generator, is_async, ..Shape::plain(&[]) };
        let mut parameters =
            Vec::from_iter(inputs.iter().enumerate().map(|(position, it)| it.variable(position)));
        parameters
            .iter_mut()
            .for_each(|it| it.is_assignable = it.ty.is_number() && self.choose.percent(25));
        self.section.assumptions.clear();
        let mut is_read = [false; 3];
        let build = |g: &mut Self| {
            let mut function = g.function_of(shape, parameters, |g| {
                g.accumulators();
                body(g);
                let end = g.leave();
                g.emit(end);
                let is_mentioned =
                    |statement: &Stmt| ["n", "d"].iter().any(|id| mentions(statement, id) > 0);
                let first = usize::from(matches!(g.out[0], Stmt::Expr(_)));
                if !g.out[first + 1..].iter().any(is_mentioned) {
                    g.out.remove(first);
                }
            });
            function.name = Some(id.clone());
            is_read = g.pass_globals(&mut function, &mut inputs);
            function
        };
        let declaration = if self.wants(Topic::Closures, 65) || self.percent(8) {
            let maker = Expr::from(self.closure_over(&[], |g| build(g).into()));
            Stmt::declare("var", name(&id), maker.call([]))
        } else {
            Stmt::Function(build(self))
        };
        self.emit(declaration);
        // An object in a result costs more to show than to make.
        let objects =
            inputs.iter().filter(|it| it.ty.has_identity()).count() + self.scopes.globals().len();
        let cost =
            self.cost + 6 * objects + 60 * usize::from(is_async) + 20 * usize::from(is_generator);
        Subject { name: id, inputs, is_read, cost }
    }

    /// Gives a parameter that the body does not read the name of a global that it does read. So
    /// whatever an operation has asked for can be another one in the next call. Returns which
    /// parameters are read.
    fn pass_globals(&mut self, function: &mut Function, inputs: &mut [Input; 3]) -> [bool; 3] {
        let body = Stmt::Block(function.body.clone());
        let mut is_read = ["x", "y", "z"].map(|id| mentions(&body, id) > 0);
        let mut globals = self.scopes.globals().to_vec();
        globals.retain(|it| it.ty.has_identity() && mentions(&body, &it.name) > 0);
        // The first stays a number, by which the calls that warm up differ.
        for position in [2, 1] {
            if !is_read[position] && !globals.is_empty() && self.percent(70) {
                let global = globals.remove(self.below(globals.len()));
                function.parameters[position] = global.read();
                inputs[position] = self.constantly(|g| g.input_like(global.ty, global.read()));
                is_read[position] = true;
            }
        }
        is_read
    }

    /// Two variables that any statement can assign.
    pub fn accumulators(&mut self) {
        let mut declared = Vec::new();
        for (id, ty) in [("n", Ty::Int), ("d", Ty::Num)] {
            let edge = self.pick(&[Edge::Tame, Edge::Tame, Edge::Mild]);
            declared.push(name(id).assign(self.constant(ty, edge)));
            self.scopes.add(Variable::new(id, ty).assignable().used());
        }
        self.emit(Stmt::Declare(self.lexical("let"), declared));
    }

    pub fn keep_log(&mut self) {
        self.frame.keeps_log = true;
        self.emit(Stmt::declare("var", name(prelude::LOG), name("null")));
    }
}
