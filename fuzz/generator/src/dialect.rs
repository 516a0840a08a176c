//! Programs for an engine that lacks a part of the language.
//!
//! What the program's frame cannot do without is respelled once the program is written. Any other
//! piece that uses a missing part is taken back and drawn again.

use birdstrike_reducer::tree::with_tree;
use oxc_ast::AstKind;
use oxc_span::{GetSpan, Span};

use crate::features::Feature::{self, *};

/// The name, the edition that has all that we use of it, the feature, and text that betrays it.
type Part = (&'static str, u16, Feature, &'static [&'static str]);

const PARTS: &[Part] = &[
    ("async", 2018, Async, &[]),
    ("bigint", 2020, BigInts, &[]),
    ("classes", 2022, Classes, &["class "]),
    ("collections", 2015, Collections, &[]),
    ("destructuring", 2018, Patterns, &["const [", "(([a", "..."]),
    ("eval", 2009, Eval, &["new Function("]),
    ("generators", 2015, Generators, &["function*"]),
    ("iterator-helpers", 2025, Core, &[".toArray("]),
    ("iterators", 2015, Iterators, &[" of ", "Symbol.iterator"]),
    ("proxies", 2015, Proxies, &[]),
    ("regexp", 2009, RegExps, &[]),
    ("resizable-buffers", 2024, Buffers, &[]),
    ("symbols", 2015, Symbols, &["Symbol"]),
    (
        "typed-arrays",
        2015,
        TypedArrays,
        &["8Array", "ClampedArray", "16Array", "32Array", "64Array"],
    ),
    ("using", 2026, Using, &[]),
    ("with", 2009, With, &[]),
];

/// Text that betrays an edition, where it belongs to no named part.
const EDITION_MARKS: &[(u16, &str)] = &[
    (2015, "`"),
    (2015, "[\"a\"]:"),
    (2015, " = 1) =>"),
    (2015, ", y = "),
    (2015, "new Function("),
    (2015, "setPrototypeOf"),
    (2015, "/y"),
    (2015, ".fill(3"),
    (2015, ".find("),
    (2016, " ** "),
    (2019, ".flatMap(("),
    (2020, "?."),
    (2023, ".findLast("),
];

/// The older text need not mean the same. It only has to keep the program's invariants.
const RESPELLINGS: &[(u16, &str, &str)] = &[
    (2022, ".at(", ".indexOf("),
    (2021, " ??= ", " = "),
    (2021, " ||= ", " = "),
    (2021, " &&= ", " = "),
    (2020, " ?? ", " || "),
    (2020, "globalThis", "Function(\"return this\")()"),
    (2019, "Object.entries(", "entries$("),
    (2019, ").flat()", ")"),
    (2019, ".flatMap(show", ".map(show"),
    (2017, "Object.values(", "entries$("),
    (2016, ".includes(", ".indexOf("),
    (2015, "const ", "var "),
    (2015, "let ", "var "),
    (2015, ", actions.fill(Boolean)", ""),
    (2015, ".findIndex(", ".every("),
    (2015, "Array.of(", "Array("),
    (2015, "Math.clz32", "Math.abs"),
    (2015, "Math.fround", "Math.round"),
    (2015, "Math.imul", "Math.max"),
    (2015, "Math.sign", "Math.floor"),
    (2015, "Math.trunc", "Math.ceil"),
    (2015, "Number.isNaN", "isNaN"),
    (2015, "Number.isFinite", "isFinite"),
    (2015, "Number.isInteger", "isFinite"),
    (2015, "Number.isSafeInteger", "isFinite"),
    (2015, "Object.is(", "is$("),
    (2015, "Object.assign(", "assign$("),
    (2015, "Reflect.apply(", "Function.prototype.apply.call("),
    (2015, "Reflect.defineProperty(", "define$("),
    (2015, "Reflect.get(", "get$("),
    (2015, "Reflect.set(", "set$("),
];

/// The functions that respelled text calls.
const STAND_INS: &[(&str, &str)] = &[
    (
        "entries$(",
        "o) { return Object.keys(o).reduce(function (all, k) { return all.concat(k, o[k]); }, []); }",
    ),
    ("is$(", "a, b) { return a === b ? a !== 0 || 1 / a === 1 / b : a !== a && b !== b; }"),
    (
        "assign$(",
        "to, from) { Object.keys(from).forEach(function (k) { to[k] = from[k]; }); return to; }",
    ),
    ("define$(", "o, k, d) { try { Object.defineProperty(o, k, d); } catch (e) {} }"),
    ("get$(", "o, k) { return o[k]; }"),
    ("set$(", "o, k, v) { o[k] = v; }"),
];

const EDITIONS: std::ops::RangeInclusive<u16> = 2015..=2026;

/// What an engine lacks. The default lacks nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Dialect {
    /// One bit for each of [`PARTS`].
    missing_parts: u32,
    first_missing_edition: Option<u16>,
}

impl Dialect {
    /// Each name is that of a part, or an edition such as `es2015`, which takes all later ones along.
    pub fn lacking(names: &[String]) -> Result<Dialect, String> {
        let mut dialect = Dialect::default();
        for name in names {
            if let Some(index) = PARTS.iter().position(|part| part.0 == name) {
                dialect.missing_parts |= 1 << index;
            } else if let Some(year) =
                EDITIONS.into_iter().find(|year| format!("es{year}") == *name)
            {
                dialect.first_missing_edition =
                    Some(year.min(dialect.first_missing_edition.unwrap_or(year)));
            } else {
                let parts = Vec::from_iter(PARTS.iter().map(|part| part.0)).join(", ");
                let (first, last) = EDITIONS.into_inner();
                return Err(format!("`{name}` is none of {parts}, or es{first} to es{last}"));
            }
        }
        Ok(dialect)
    }

    pub(crate) fn is_whole(self) -> bool {
        self == Dialect::default()
    }

    fn lacks_edition(self, year: u16) -> bool {
        self.first_missing_edition.is_some_and(|first| year >= first)
    }

    fn missing(self) -> impl Iterator<Item = &'static Part> {
        let is_missing = move |index: usize, year| {
            self.missing_parts >> index & 1 == 1 || self.lacks_edition(year)
        };
        PARTS
            .iter()
            .enumerate()
            .filter(move |(index, part)| is_missing(*index, part.1))
            .map(|it| it.1)
    }

    pub(crate) fn has(self, feature: Feature) -> bool {
        let needs = match feature {
            Buffers => TypedArrays,
            Generators | Patterns | Collections => Iterators,
            _ => feature,
        };
        feature == Core || !self.missing().any(|part| part.2 == feature || part.2 == needs)
    }

    /// Whether generated text is fit for the engine, once it is respelled.
    pub(crate) fn accepts(self, text: &str) -> bool {
        let of_editions = EDITION_MARKS.iter().filter(|mark| self.lacks_edition(mark.0));
        let of_parts = self.missing().flat_map(|part| part.3);
        !of_parts.chain(of_editions.map(|mark| &mark.1)).any(|mark| text.contains(mark))
    }

    pub(crate) fn respell(self, mut program: String) -> String {
        for (_, new, old) in RESPELLINGS.iter().filter(|row| self.lacks_edition(row.0)) {
            program = program.replace(new, old);
        }
        for (call, rest) in STAND_INS.iter().filter(|_| !self.is_whole()) {
            if program.contains(call) && !program.contains(&format!("function {call}")) {
                program += &format!("\nfunction {call}{rest}\n");
            }
        }
        if self.lacks_edition(2015) { with_plain_functions(program) } else { program }
    }
}

/// Spells arrows and methods as function expressions.
fn with_plain_functions(mut program: String) -> String {
    let edits = with_tree(&program, |tree| {
        let mut edits = Vec::new();
        for kind in tree.kinds() {
            match kind {
                AstKind::ArrowFunctionExpression(it) if tree.text(it).starts_with('(') => {
                    let after = it.params.span.end;
                    let (gap, body) =
                        tree.source[after as usize..].split_once("=>").expect("it is an arrow");
                    let is_block = body.trim_start().starts_with('{');
                    let (open, close) = if is_block { ("", ")") } else { (" { return", "; })") };
                    edits.push((Span::empty(it.span.start), "(function "));
                    edits.push((Span::sized(after, gap.len() as u32 + 2), open));
                    edits.push((Span::empty(it.span.end), close));
                }
                AstKind::ObjectProperty(it) if it.method => {
                    edits.push((Span::empty(it.key.span().end), ": function "));
                }
                _ => {}
            }
        }
        edits
    });
    let mut edits = edits.unwrap_or_default();
    // The sort is stable, so of two arrows that end together the outer one is closed last.
    edits.sort_by_key(|(span, _)| std::cmp::Reverse(span.start));
    for (span, text) in edits {
        program.replace_range(span.start as usize..span.end as usize, text);
    }
    program
}
