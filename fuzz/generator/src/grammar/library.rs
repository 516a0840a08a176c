//! Calls of builtins, by their signatures.

use birdstrike_syntax::ast::{Expr, array, name, number, path, prefix};

use super::Edge;
use crate::generator::{Assumption, Generator};
use crate::prelude;
use crate::signatures::{Count, SIGNATURES, Signature};
use crate::swarm::Topic;
use crate::types::{KEYS, Ty};

/// The types of parameters that can take any value, and do no more work for a large one.
const LENIENT: &[Ty] = &[
    Ty::Int,
    Ty::Num,
    Ty::Bool,
    Ty::Str,
    Ty::Index,
    Ty::DateField,
    Ty::Obj,
    Ty::Big,
    Ty::NumberText,
    Ty::Predicate,
];

impl Generator {
    /// One that `accept` takes. A section comes back to those that it has used.
    pub fn signature(&mut self, accept: impl Fn(&Signature) -> bool) -> Option<&'static Signature> {
        let used = Vec::from_iter(self.section.builtins.iter().copied().filter(|it| accept(it)));
        if self.percent(20) && !used.is_empty() {
            return Some(self.pick(&used));
        }
        let all = Vec::from_iter(
            SIGNATURES.iter().filter(|it| accept(it) && it.is_in(self.recipe.dialect)),
        );
        // A builtin may read any key, and so run any accessor.
        if all.is_empty() || self.frame.rank < KEYS.len() || self.nesting > 3 {
            return None;
        }
        let chosen = *self.choose.weighted(&all, |it| it.weight);
        self.section.builtins.push(chosen);
        Some(chosen)
    }

    fn builtin_of(&mut self, receivers: &[Ty], ty: Ty) -> Option<Expr> {
        let is_theirs =
            |it: &Signature| it.receiver.is_some_and(|receiver| receivers.contains(&receiver));
        let signature = self.signature(|it| is_theirs(it) && it.result.fits(ty))?;
        Some(self.builtin(signature))
    }

    pub fn string_builtin(&mut self, ty: Ty) -> Option<Expr> {
        self.builtin_of(&[Ty::Str], ty)
    }

    pub fn array_builtin(&mut self, ty: Ty) -> Option<Expr> {
        self.builtin_of(&[Ty::Arr], ty)
    }

    pub fn typed_builtin(&mut self, ty: Ty) -> Option<Expr> {
        self.builtin_of(&[Ty::Typed, Ty::View], ty)
    }

    pub fn iterator_builtin(&mut self, ty: Ty) -> Option<Expr> {
        self.builtin_of(&[Ty::Iterator, Ty::Generator, Ty::Map, Ty::Set], ty)
    }

    pub fn regexp_builtin(&mut self, ty: Ty) -> Option<Expr> {
        let signature = self.signature(|it| it.uses_regexp() && it.result.fits(ty))?;
        Some(self.builtin(signature))
    }

    pub fn builtin_giving(&mut self, ty: Ty) -> Option<Expr> {
        let signature = self.signature(|it| it.result.fits(ty))?;
        Some(self.builtin(signature))
    }

    /// Calls a builtin, mostly on an object that is live already.
    pub fn builtin_statement(&mut self) -> Option<()> {
        let live =
            self.variable(|it| it.ty.has_identity()).map(|it| it.ty).filter(|_| self.percent(50));
        let is_about = |it: &Signature| {
            live.is_none_or(|ty| it.types().any(|other| ty.fits(other) && other.has_identity()))
        };
        let signature = self.signature(is_about)?;
        self.depth += 1;
        let call = self.builtin(signature);
        self.depth -= 1;
        self.bind(call, signature.result);
        Some(())
    }

    pub fn builtin(&mut self, signature: &Signature) -> Expr {
        self.builtin_with(signature, &mut |g, ty| {
            if LENIENT.contains(&ty) && !g.recipe.without_widening && g.percent(5) {
                g.constantly(|g| g.wider(Ty::Int))
            } else if LENIENT.contains(&ty) && ty != Ty::Obj && g.wants(Topic::Hooks, 15) {
                g.leaf(Ty::Hooked)
            } else {
                g.storable(ty)
            }
        })
    }

    /// Calls a builtin on each combination of a few values for each of its first operands.
    pub fn product_of_calls(&mut self, signature: &Signature) -> Expr {
        self.section.texts.clear();
        let mut unused = Vec::from_iter(signature.input_types().zip(0..));
        // A pattern comes first, since it leaves texts that match it.
        unused.sort_by_key(|it| !Ty::RegExp.fits(it.0));
        let mut lists = [(); 3].map(|()| vec![number(0)]);
        for &(ty, place) in &unused {
            lists[place] = self.different_values(ty, [5, 3, 2][place]);
        }
        let call = self.builtin_with(signature, &mut |g, ty| match unused
            .iter()
            .position(|it| it.0 == ty)
        {
            Some(position) => name(["x", "y", "z"][unused.remove(position).1]),
            None => g.fresh(ty),
        });
        prelude::each_uncompiled(array([call, name("x")]), lists)
    }

    /// Up to so many, and at least one. The others are short enough for one line.
    fn different_values(&mut self, ty: Ty, count: usize) -> Vec<Expr> {
        let mut values = vec![self.fresh(ty)];
        for turn in 0..2 * count {
            let value = match ty {
                Ty::Int | Ty::Num | Ty::Big | Ty::Any if turn % 2 == 0 => {
                    let edge = self.pick(&[Edge::Extreme, Edge::Boundary]);
                    self.constant(ty, edge)
                }
                Ty::Arr if turn % 4 == 0 => {
                    array(self.several(&[3, 5], |g| g.constant(Ty::Num, Edge::Extreme)))
                }
                _ => self.fresh(ty),
            };
            if !values.contains(&value) && !value.to_string().contains('\n') {
                values.push(value);
            }
            if values.len() == count {
                break;
            }
        }
        values
    }

    pub fn arguments_for(
        &mut self,
        signature: &Signature,
        value: &mut dyn FnMut(&mut Self, Ty) -> Expr,
    ) -> Vec<Expr> {
        let mut arguments = Vec::new();
        for &(ty, count) in signature.parameters.iter().flatten() {
            let count = match count {
                Count::One => 1,
                Count::Optional => self.pick(&[0, 1, 1]),
                Count::Many => self.pick(&[0, 1, 1, 2, 3]),
            };
            if count == 0 {
                break;
            }
            arguments.extend((0..count).map(|_| value(self, ty)));
        }
        arguments
    }

    /// At times they are made of the first operand, since a value that was drawn apart is seldom in it.
    fn related_arguments(
        &mut self,
        signature: &Signature,
        receiver: Option<Expr>,
        value: &mut dyn FnMut(&mut Self, Ty) -> Expr,
    ) -> Vec<Expr> {
        let mut first = receiver.zip(signature.receiver);
        self.arguments_for(signature, &mut |g, ty| {
            let whole = first.as_ref().filter(|it| matches!(it.0, Expr::Name(_)) && g.percent(25));
            let part = whole.and_then(|(whole, its_type)| g.part_of(whole, *its_type, ty));
            let argument = part.unwrap_or_else(|| value(g, ty));
            first.get_or_insert((argument.clone(), ty));
            argument
        })
    }

    /// A value of the type `wanted` that lies in `whole`, or overlaps it.
    pub fn part_of(&mut self, whole: &Expr, ty: Ty, wanted: Ty) -> Option<Expr> {
        let (whole, start) = (whole.clone(), number(self.pick(&[0, 0, 1, 2])));
        Some(match (ty, wanted) {
            (Ty::Arr | Ty::Typed, Ty::Any | Ty::Num | Ty::Int) => whole.at(start),
            (Ty::Typed, Ty::Typed | Ty::List) => {
                whole.method("subarray", [start, number(self.pick(&[2, 3, -1]))])
            }
            (Ty::Str, Ty::Str | Ty::Pattern) => {
                whole.method("substr", [start, number(self.pick(&[1, 2, 2, 33]))])
            }
            (Ty::Set, Ty::SetLike) => {
                name("Set").construct([path("Array.from").call([whole]).method("slice", [start])])
            }
            _ => return None,
        })
    }

    /// `value` gives the receiver, and then each argument.
    pub fn builtin_with(
        &mut self,
        signature: &Signature,
        value: &mut dyn FnMut(&mut Self, Ty) -> Expr,
    ) -> Expr {
        self.spend(3);
        let key = signature.key();
        let mut receiver = signature.receiver.map(|ty| value(self, ty));
        if signature.grows && !matches!(receiver, Some(Expr::Name(_))) {
            receiver = signature.receiver.map(|ty| self.leaf(ty));
        }
        let holder = path(signature.holder);
        let callee = match &receiver {
            Some(receiver) => receiver.clone().get(key.clone()),
            None if signature.holder == "globalThis" => name(signature.name),
            None => holder.clone().get(key.clone()),
        };
        if signature.parameters.is_none() {
            return callee;
        }
        let arguments = self.related_arguments(signature, receiver.clone(), value);
        if let Some(list) =
            receiver.clone().filter(|_| matches!(signature.receiver, Some(Ty::Arr | Ty::Typed)))
        {
            self.assume(Assumption::Elements(list, signature.receiver.unwrap_or(Ty::Arr)));
        }
        // The observer needs the others to stay as they are.
        if matches!(
            signature.holder,
            "Math" | "Array.prototype" | "String.prototype" | "RegExp.prototype"
        ) {
            self.assume(Assumption::Builtin(holder.clone(), key.clone()));
        }
        let is_generic = signature.holder == "Array.prototype" && !signature.grows;
        let call = match receiver.clone() {
            _ if signature.constructs => callee.construct(arguments),
            Some(_) if is_generic && self.percent(8) => {
                holder.get(key).method("call", [self.fresh(Ty::List)].into_iter().chain(arguments))
            }
            _ => callee.call(arguments),
        };
        match receiver {
            Some(receiver) if signature.grows => {
                let size = receiver.clone().dot(if signature.receiver == Some(Ty::Arr) {
                    "length"
                } else {
                    "size"
                });
                let otherwise = if signature.result.has_identity() { receiver } else { number(0) };
                size.op("<", number(34)).select(call, otherwise)
            }
            // A list that has run empty would test nothing in later calls.
            Some(list @ Expr::Name(_)) if signature.shrinks && self.percent(70) => {
                let refill = match self.percent(50) {
                    true => list.clone().dot("length").assign(number(6)),
                    false => list.clone().method("push", (1..6).map(number)),
                };
                list.dot("length").op("||", refill).then(call)
            }
            _ if signature.is_void => prefix("void", call),
            _ if signature.is_inexact => path("Math.fround").call([call]),
            _ => call,
        }
    }
}
