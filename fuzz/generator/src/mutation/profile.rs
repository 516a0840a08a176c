//! What a run of the parent saw at each site: the facts on which an optimizer would speculate.
//!
//! The parent runs once with a probe around each operand in its functions. A probe prints the first
//! values that it gets, up to the end of the script's statement that first reached it. That is the
//! warm-up, as far as this site is concerned.

use std::collections::BTreeMap;

use birdstrike_syntax::edits::Edits;
use birdstrike_syntax::sites::Site;
use birdstrike_syntax::tree::Tree;
use oxc_span::{GetSpan, Span};

use super::harness;
use crate::types::Ty;

#[derive(Clone, Debug, PartialEq)]
pub enum Seen {
    Number(f64),
    String,
    Array {
        length: f64,
    },
    Typed {
        length: f64,
    },
    Function,
    /// With its first keys.
    Object(Vec<String>),
    Other,
}

pub struct Facts {
    /// The index of the script's statement that first reached the site.
    pub statement: usize,
    /// Never empty.
    pub values: Vec<Seen>,
}

#[derive(Default)]
pub struct Profile {
    /// Each site that had a probe, with `None` if it never ran.
    pub sites: BTreeMap<Span, Option<Facts>>,
    /// How many probes ran in each of the script's statements that came to its end.
    pub costs: BTreeMap<usize, usize>,
}

impl Profile {
    /// `interpret` runs a script, and returns the lines that it printed.
    pub fn record(
        tree: &Tree,
        sites: &[Site],
        interpret: impl FnOnce(&str) -> Vec<String>,
    ) -> Self {
        let (mut edits, start) = (Edits::default(), harness::end(tree.source));
        edits.insert(start, include_str!("probe.js"));
        let statements = tree.semantic.nodes().program().body.iter().enumerate();
        for (index, statement) in statements.filter(|it| it.1.span().start >= start) {
            edits.insert(statement.span().start, format!(";$saw.next({index});"));
        }
        for (index, site) in sites.iter().enumerate() {
            site.wrap(&mut edits, &format!("$saw({index}, "), ")");
        }
        let (mut facts, mut costs) = (BTreeMap::<usize, Facts>::new(), BTreeMap::new());
        for line in interpret(&edits.apply(tree.source)) {
            let words = Vec::from_iter(line.split(' '));
            let [tag, first, second, rest @ ..] = &words[..] else { continue };
            let (Ok(first), Ok(second)) = (first.parse(), second.parse()) else { continue };
            if *tag == "$cost" {
                costs.insert(first, second);
            } else if *tag == "$saw" {
                let none_yet = Facts { statement: second, values: Vec::new() };
                facts.entry(first).or_insert(none_yet).values.push(Seen::read(rest));
            }
        }
        // A run that failed at once does not show that the code is dead.
        if facts.is_empty() {
            return Profile::default();
        }
        let sites = sites.iter().enumerate();
        let sites = sites.map(|(index, site)| (site.value.span(), facts.remove(&index))).collect();
        Profile { sites, costs }
    }

    pub fn at(&self, node: &impl GetSpan) -> Option<&Facts> {
        self.sites.get(&node.span())?.as_ref()
    }

    /// Whether it has probes, of which none ran.
    pub fn is_dead(&self, span: Span) -> bool {
        let mut inside =
            self.sites.range(Span::empty(span.start)..Span::empty(span.end)).peekable();
        inside.peek().is_some() && inside.all(|site| site.1.is_none())
    }
}

impl Seen {
    fn read(words: &[&str]) -> Seen {
        let number = |word: &str| word.parse().unwrap_or(0.0);
        match words {
            ["number", value] => Seen::Number(number(value)),
            ["string"] => Seen::String,
            ["array", length] => Seen::Array { length: number(length) },
            ["typed", length] => Seen::Typed { length: number(length) },
            ["function"] => Seen::Function,
            ["object", keys @ ..] => Seen::Object(keys.iter().map(|&key| key.into()).collect()),
            _ => Seen::Other,
        }
    }

    /// As coarse as [`Survey::type_of`](super::survey::Survey::type_of).
    pub fn ty(&self) -> Option<Ty> {
        match self {
            Seen::Number(_) => Some(Ty::Int),
            Seen::String => Some(Ty::Str),
            Seen::Array { .. } | Seen::Typed { .. } => Some(Ty::Arr),
            Seen::Function => Some(Ty::Func),
            Seen::Object(_) => Some(Ty::Obj),
            Seen::Other => None,
        }
    }
}
