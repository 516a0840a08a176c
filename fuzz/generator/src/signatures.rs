//! Reads the table of builtins. `signatures.txt` explains its notation.

use std::sync::LazyLock;

use birdstrike_syntax::ast::{Key, name};

use crate::dialect::{Dialect, Part};
use crate::types::Ty;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Count {
    One,
    Optional,
    Many,
}

#[derive(Clone)]
pub struct Signature {
    /// In [`SIGNATURES`].
    pub index: usize,
    /// Such as `Math` or `Array.prototype`. One that starts with `%` has no global name.
    pub holder: &'static str,
    /// A well-known symbol starts with `@`.
    pub name: &'static str,
    pub receiver: Option<Ty>,
    /// `None` for a property that is read.
    pub parameters: Option<Vec<(Ty, Count)>>,
    pub result: Ty,
    /// Against all other signatures.
    pub weight: usize,
    pub constructs: bool,
    pub grows: bool,
    pub shrinks: bool,
    pub is_rare: bool,
    pub is_inexact: bool,
    pub is_void: bool,
    edition: u16,
    parts: Vec<Part>,
}

pub static SIGNATURES: LazyLock<Vec<Signature>> = LazyLock::new(|| {
    let all = include_str!("signatures.txt").split("\n[").skip(1).flat_map(group);
    all.enumerate().map(|(index, signature)| Signature { index, ..signature }).collect()
});

impl Signature {
    /// Such as `Math.sign`, `WeakRef` or `RegExp.prototype.@split`.
    pub fn path(&self) -> String {
        format!("{}.{}", self.holder, self.name).replace("globalThis.", "")
    }

    /// Of the receiver and the parameters.
    pub fn types(&self) -> impl Iterator<Item = Ty> {
        self.receiver.into_iter().chain(self.parameters.iter().flatten().map(|it| it.0))
    }

    /// The first types whose values can be made beforehand, and used for many calls.
    pub fn input_types(&self) -> impl Iterator<Item = Ty> {
        let is_input = |ty: &Ty| {
            !ty.is_callback() && !matches!(ty, Ty::Size | Ty::Promises | Ty::Promise | Ty::Opaque)
        };
        self.types().filter(is_input).take(3)
    }

    pub fn key(&self) -> Key {
        match self.name.strip_prefix('@') {
            Some(symbol) => name("Symbol").dot(symbol).into(),
            None => self.name.into(),
        }
    }

    pub fn uses_regexp(&self) -> bool {
        self.types().any(|ty| matches!(ty, Ty::RegExp | Ty::Pattern))
    }

    /// The well-known symbol by which this method of strings hands its work to a regular expression.
    pub fn delegate(&self) -> Option<&'static str> {
        let symbol = if self.name == "replaceAll" { "replace" } else { self.name };
        (self.holder == "String.prototype" && self.uses_regexp()).then_some(symbol)
    }

    pub fn is_in(&self, dialect: Dialect) -> bool {
        dialect.has_builtin(self.index)
            && dialect.has_edition(self.edition)
            && self.parts.iter().all(|&part| dialect.has(part))
    }
}

fn group(text: &'static str) -> Vec<Signature> {
    let (head, rows) = text.split_once("]\n").expect("a group has a head");
    let head = Vec::from_iter(head.split(' '));
    let rows = rows.lines().filter(|row| !row.is_empty());
    let mut signatures = Vec::from_iter(rows.flat_map(|text| row(&head, text)));
    let (weight, count) = (head[2].parse::<usize>().expect("a weight"), signatures.len());
    for signature in &mut signatures {
        signature.weight = (signature.weight * weight / count).max(1);
    }
    signatures
}

fn row(head: &[&'static str], text: &'static str) -> Vec<Signature> {
    let (names, parameters, rest) = match text.split_once('(') {
        Some((names, rest)) => {
            let (parameters, rest) = rest.split_once(") ").expect("a result");
            (names, Some(Vec::from_iter(parameters.split_whitespace().map(parameter))), rest)
        }
        None => {
            let result = text.split(' ').find(|word| Ty::named(word).is_some()).expect("a result");
            let (names, rest) =
                text.split_at(text.find(&format!(" {result}")).expect("it is there"));
            (names, None, rest)
        }
    };
    let mut words = rest.split_whitespace();
    let result = words.next().and_then(Ty::named).expect("the result is a type");
    let notes = Vec::from_iter(words.chain(head[3..].iter().copied()));
    let receiver = Ty::named(head[1]);
    let types = parameters.iter().flatten().map(|it| it.0).chain(receiver).chain([result]);
    let parts = types.filter_map(Ty::part).chain(notes.iter().copied().filter_map(Part::named));
    let parts = Vec::from_iter(parts);
    let signature = |name: &'static str| Signature {
        index: 0,
        holder: head[0],
        name,
        receiver,
        parameters: parameters.clone(),
        result,
        weight: if notes.contains(&"rare") { 25 } else { 100 },
        constructs: notes.contains(&"new"),
        grows: notes.contains(&"grows"),
        shrinks: notes.contains(&"shrinks"),
        is_rare: notes.contains(&"rare"),
        is_inexact: notes.contains(&"inexact"),
        is_void: notes.contains(&"void"),
        edition: notes.iter().filter_map(|note| note.parse().ok()).max().unwrap_or(2009),
        parts: parts
            .iter()
            .copied()
            .chain(name.starts_with('@').then_some(Part::Symbols))
            .collect(),
    };
    names.split(' ').map(signature).collect()
}

fn parameter(word: &str) -> (Ty, Count) {
    let count = match word.chars().last() {
        Some('?') => Count::Optional,
        Some('*') => Count::Many,
        _ => Count::One,
    };
    (Ty::named(word.trim_end_matches(['?', '*'])).expect("a parameter is a type"), count)
}
