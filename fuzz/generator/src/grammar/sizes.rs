//! Things that come in numbers on both sides of a power of two.

use birdstrike_syntax::ast::{
    Expr, Function, Member, Stmt, array, name, number, path, record, string,
};

use super::Edge;
use super::protocols::Protocol;
use crate::generator::Generator;
use crate::prelude::observe;
use crate::types::Ty;

impl Generator {
    pub fn large_value(&mut self, ty: Ty) -> Option<Expr> {
        if !self.can_afford(60) || !self.may_nest() {
            return None;
        }
        self.spend(30);
        Some(match ty {
            Ty::Arr => self.large_array(),
            Ty::Obj => self.large_object(),
            Ty::Str => {
                let count = number(self.size(1030) as i32);
                let long = name("Array").call([count]).method("join", [self.literal(Ty::Str)]);
                long.op("+", self.leaf(Ty::Str))
            }
            _ => {
                let count = self.size(66);
                self.leaf(Ty::Func).call((0..count).map(|_| self.leaf(Ty::Int)).collect::<Vec<_>>())
            }
        })
    }

    pub fn large_array(&mut self) -> Expr {
        let ty = self.pick(&[Ty::Int, Ty::Num]);
        if self.has_edition(2015) && self.percent(30) {
            let length = number(self.size(if self.frame.is_constant { 1030 } else { 130 }) as i32);
            return name("Array").call([length]).method("fill", [self.literal(ty)]);
        }
        let count = self.size(66);
        array(self.several(&[count], |g| g.leaf(ty)))
    }

    /// One whose elements begin far apart, and then fill the gaps.
    pub fn refilled_list(&mut self) -> Expr {
        let (list, index) = (name("o"), name("i"));
        let filling = Stmt::For {
            start: Box::new(Stmt::declare("var", index.clone(), number(1100))),
            test: index.clone().op(">", number(self.pick(&[-1, 0, 800]))),
            update: index.clone().update("-=", number(self.pick(&[1, 1, 3]))),
            body: vec![
                list.clone()
                    .at(index.clone())
                    .assign(index.op("/", number(self.pick(&[1, 2]))))
                    .into(),
            ],
        };
        let empty = self.pick(&[array([]), array([]), record([])]);
        Expr::from(Function::new(&["o"], vec![filling, Stmt::Return(list)])).call([empty])
    }

    /// The methods of arrays on the last elements of a list that is as long as one can be.
    pub fn far_elements(&mut self) -> Protocol {
        let length = self.pick(&[2f64.powi(32) - 1.0, 2f64.powi(32) + 1.0, 2f64.powi(53) - 2.0]);
        let element = |back: f64| Member::Value(number(length - back).into(), number(back));
        let members =
            vec![element(1.0), element(3.0), Member::Value("length".into(), number(length))];
        let step = |g: &mut Self| {
            // Any other start would walk the whole list.
            let [start, end] = [(); 2].map(|()| number(g.pick(&[-1, -2, -3, -4])));
            let value = number(g.pick(&[1, 3]));
            let (method, arguments) = g.pick(&[
                ("push", vec![value.clone()]),
                ("pop", Vec::new()),
                ("indexOf", vec![value.clone(), start.clone()]),
                ("fill", vec![value.clone(), start.clone(), end.clone()]),
                ("slice", vec![start.clone(), end.clone()]),
                ("copyWithin", vec![start.clone(), end]),
                ("splice", vec![start, value.clone(), value]),
            ]);
            let operands = [name("o")].into_iter().chain(arguments);
            array([path("Array.prototype").dot(method).method("call", operands), name("o")])
        };
        (Expr::Object(members), self.several(&[8], step))
    }

    /// One with many properties, or at the end of a long chain of prototypes.
    pub fn large_object(&mut self) -> Expr {
        let ends = [("a", self.leaf(Ty::Int)), ("b", self.leaf(Ty::Num))];
        if !self.frame.is_constant || self.percent(40) {
            let keys = Vec::from_iter((0..self.size(34)).map(|index| format!("k{index}")));
            let mut fields = Vec::from_iter(keys.iter().map(|key| (&key[..], number(1))));
            for field in ends {
                fields.insert(self.pick(&[0, fields.len(), fields.len()]), field);
            }
            return record(fields);
        }
        let (object, counter) = (name("o"), name("i"));
        let (count, step) = match self.percent(30) {
            true => {
                (self.size(34), object.clone().assign(path("Object.create").call([object.clone()])))
            }
            false => (
                self.size(1030),
                object.clone().at(string("k").op("+", counter.clone())).assign(counter.clone()),
            ),
        };
        let growth = Stmt::For {
            start: Box::new(Stmt::declare("var", counter.clone(), number(0))),
            test: counter.clone().op("<", number(count as i32)),
            update: counter.postfix("++"),
            body: vec![step.into()],
        };
        let last = object.clone().dot("c").assign(number(3)).into();
        Expr::from(Function::new(&["o"], vec![growth, last, Stmt::Return(object)]))
            .call([record(ends)])
    }

    pub fn large_statement(&mut self) -> Option<()> {
        if !self.can_afford(80) || !self.may_nest() {
            return None;
        }
        if self.percent(35) {
            let count = self.size(34);
            self.switch_of(count, |g| {
                let value = g.constant(Ty::Int, Edge::Boundary);
                let effect =
                    g.assignable(Ty::Int).map_or(observe([value.clone()]), |it| it.assign(value));
                g.emit(effect);
            });
            return Some(());
        }
        // More values than there are registers, all live across some other statement.
        let most = self.pick(&[34, 34, 34, 260]);
        let (count, prefix) = (self.size(most), self.fresh_name("v"));
        self.spend(count);
        let names = Vec::from_iter((0..count).map(|index| name(&format!("{prefix}_{index}"))));
        let values = names.iter().zip(1..).map(|(id, index)| {
            let ty = self.pick(&[Ty::Int, Ty::Num]);
            id.clone().assign(self.number_variable(ty).op("-", number(index)))
        });
        let declaration = Stmt::Declare("var", values.collect());
        self.emit(declaration);
        self.nested(|g| g.statements(&[1, 2]));
        let all = array(names);
        let all = if self.percent(30) {
            Expr::from(Function::new(&[], vec![Stmt::Return(all)])).call([])
        } else {
            all
        };
        self.bind(all.method("join", []), Ty::Opaque);
        Some(())
    }
}
