//! The values that a subject's parameters get.

use birdstrike_syntax::ast::{Expr, Member, number};

use crate::generator::Generator;
use crate::grammar::Edge;
use crate::samples::LANES;
use crate::scopes::Variable;
use crate::swarm::Topic;
use crate::types::Ty;

pub const NAMES: [&str; 3] = ["x", "y", "z"];

/// One of a subject's three parameters, with what it will be given.
#[derive(Clone)]
pub struct Input {
    pub ty: Ty,
    /// For warming up: two of them, which differ in parity if they are integers.
    pub tame: [Expr; 2],
    pub edges: Vec<Expr>,
}

impl Input {
    /// One that gets just these values, of which the first two are for warming up.
    pub fn fixed(values: Vec<Expr>) -> Input {
        Input { ty: Ty::Opaque, tame: [values[0].clone(), values[1].clone()], edges: values }
    }

    pub fn variable(&self, position: usize) -> Variable {
        let sample = |lane: usize| {
            let index = [lane % 10, lane / 10, lane + lane / 10][position] % self.edges.len();
            if let Expr::Number(value) = self.edges[index] { value } else { 0.0 }
        };
        let samples = Some((0..LANES).map(sample).collect());
        let (rank, cost) =
            if self.ty == Ty::Func { (crate::types::KEYS.len(), 10) } else { (0, 0) };
        Variable { samples, rank, cost, ..Variable::new(NAMES[position], self.ty).used() }
    }
}

impl Generator {
    pub fn input(&mut self, ty: Ty) -> Input {
        self.constantly(|g| match ty {
            Ty::Int => {
                let mut tame = [g.pick(&[1, 3, 3, 5, 7]), g.pick(&[2, 2, 4, 6, 8])].map(number);
                tame.rotate_left(g.below(2));
                Input { ty, tame, edges: g.edge_values(ty, 10) }
            }
            Ty::Num | Ty::Str | Ty::Big | Ty::Any | Ty::Bool => {
                let edge = g.pick(&[Edge::Tame, Edge::Tame, Edge::Mild]);
                Input {
                    ty,
                    tame: [(); 2].map(|()| g.constant(ty, edge)),
                    edges: g.edge_values(ty, if ty == Ty::Num { 10 } else { 8 }),
                }
            }
            _ => {
                // Most are globals, which the subject may reach by name too.
                let first = g.leaf(ty);
                g.input_like(ty, first)
            }
        })
    }

    /// One that mostly gets `first` while it warms up.
    pub fn input_like(&mut self, ty: Ty, first: Expr) -> Input {
        let second = if self.percent(60) { first.clone() } else { self.leaf(ty) };
        let count = match ty.has_identity() {
            true if self.is_on(Topic::Sizes) => self.size(10),
            true => self.pick(&[0, 0, 1, 1, 2, 4]),
            false => 6,
        };
        let mut edges = vec![first.clone()];
        let global = self.scopes.globals().iter().find(|it| it.read() == first);
        if let Some(literal @ (Expr::Array(_) | Expr::Object(_) | Expr::New(..))) =
            global.and_then(|it| it.literal.clone())
        {
            edges.extend(self.several(&[1, 2, 3], |g| g.twin_of(literal.clone())));
        }
        let other = |g: &mut Self| if g.percent(30) { g.leaf(ty) } else { g.fresh(ty) };
        edges.extend(self.several(&[count], other));
        Input { ty, tame: [first, second], edges }
    }

    /// At times makes the first input a multiple of the second while a function warms up, since only
    /// an exact quotient is computed in integers.
    pub fn relate(&mut self, inputs: &mut [Input]) {
        if let [x, y, ..] = inputs
            && (x.ty, y.ty) == (Ty::Int, Ty::Int)
            && self.percent(40)
        {
            let [dividends, divisors] =
                self.pick(&[[[9, 8], [3, 2]], [[8, 7], [4, 1]], [[6, 5], [3, 1]]]);
            (x.tame, y.tame) = (dividends.map(number), divisors.map(number));
        }
    }

    /// The same literal with other numbers, or with one element more or less. It passes most checks
    /// that were made for the original, and so gets to the one that is missing.
    fn twin_of(&mut self, mut literal: Expr) -> Expr {
        let parts = match &mut literal {
            Expr::Array(items) => {
                match self.below(4) {
                    0 | 1 => items.push(self.constant(Ty::Int, Edge::Boundary)),
                    2 => _ = items.pop(),
                    _ => {}
                }
                Vec::from_iter(items)
            }
            Expr::New(_, arguments) => {
                // A number may be a length, unless there are two for a class.
                let is_values = matches!(arguments[..], [Expr::Number(_), Expr::Number(_)]);
                arguments
                    .iter_mut()
                    .filter(|it| is_values || matches!(it, Expr::Array(_)))
                    .collect()
            }
            Expr::Object(members) => members
                .iter_mut()
                .filter_map(|it| if let Member::Value(_, value) = it { Some(value) } else { None })
                .collect(),
            _ => Vec::new(),
        };
        for part in parts {
            let edge = self.pick(&[Edge::Mild, Edge::Extreme, Edge::Boundary]);
            match part {
                Expr::Number(value) if self.percent(50) => {
                    *part =
                        self.constant(if value.fract() == 0.0 { Ty::Int } else { Ty::Num }, edge)
                }
                Expr::Array(_) => *part = self.twin_of(part.clone()),
                _ => {}
            }
        }
        literal
    }
}
