//! JavaScript with holes, for fragments whose interest lies in their syntax.
//!
//! | Hole | Becomes |
//! | --- | --- |
//! | `@{a ~ b}` | One of the alternatives, which may have holes too |
//! | `@int`, `@test`, `@tick` and so on | An operand; see [`hole`] |
//! | `$a` | A fresh name, the same throughout the template |
//! | `$A` | Likewise, for a scalar that is declared outermost and is in scope afterwards |
//! | `$p` | Likewise, for a number that the template's blocks may read |
//! | `@block`, `@loop`, `@function`, alone on a line | Statements: in a block, a loop's body, or a nested function |

use std::collections::BTreeMap;

use crate::builder::{Body, Builder, Role};
use crate::expr::{Text, Ty};
use crate::features::Feature;
use crate::fragments::{arrays, control};
use crate::literals::{self, OBSERVED};

/// A guess at how often a nested block runs.
const BLOCK_REPEATS: usize = 4;

type Names = BTreeMap<char, String>;

/// Writes a template of statements.
pub fn write(b: &mut Builder, template: &str) {
    let mut names = Names::new();
    for line in choose_alternatives(b, template).lines().map(str::trim) {
        match line {
            "" => {}
            "@block" | "@loop" | "@function" => block(b, line, names.get(&'p')),
            _ => emit!(b, "{}", fill_holes(b, line, &mut names)),
        }
    }
    for (_, name) in names.iter().filter(|(letter, _)| letter.is_ascii_uppercase()) {
        b.declare(name, Ty::Num, Role::Constant, Text::Joined);
    }
}

/// The text of a template that has one line.
pub fn fill(b: &mut Builder, template: &str) -> String {
    let line = choose_alternatives(b, template);
    fill_holes(b, &line, &mut Names::new())
}

fn choose_alternatives(b: &mut Builder, template: &str) -> String {
    let Some((before, rest)) = template.split_once("@{") else { return template.to_owned() };
    let (mut depth, mut start, mut alternatives) = (0, 0, Vec::new());
    for (offset, c) in rest.char_indices() {
        match c {
            '~' | '}' if depth == 0 => {
                alternatives.push(rest[start..offset].trim());
                start = offset + 1;
                if c == '}' {
                    break;
                }
            }
            '{' => depth += 1,
            '}' => depth -= 1,
            _ => {}
        }
    }
    let chosen = b.choose.pick(&alternatives);
    before.to_owned() + &choose_alternatives(b, &(chosen.to_owned() + &rest[start..]))
}

fn fill_holes(b: &mut Builder, mut line: &str, names: &mut Names) -> String {
    let mut text = String::new();
    while let Some(start) = line.find(['@', '$']) {
        let (sigil, rest) = line[start..].split_at(1);
        let end = rest.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(rest.len());
        text += &line[..start];
        match (sigil, rest[..end].chars().next()) {
            (_, None) => text += sigil,
            ("$", Some(letter)) => {
                let prefix = if letter == 'p' { "p" } else { "v" };
                text += names.entry(letter).or_insert_with(|| b.fresh(prefix));
            }
            // The hole may be inside a nested function.
            _ => drop(b.function(Body::Leaf, |b| text += &hole(b, &rest[..end]))),
        }
        line = &rest[end..];
    }
    text + line
}

fn hole(b: &mut Builder, name: &str) -> String {
    let named = |b: &mut Builder, ty: Ty, otherwise: &str| {
        b.variable(|v| v.ty.fits(ty)).map_or(otherwise.to_owned(), |v| v.name)
    };
    match name {
        "x" => b.varying().to_string(),
        "int" => b.storable(Ty::Int).to_string(),
        "num" => b.storable(Ty::Num).to_string(),
        "str" => b.storable(Ty::Str).base(),
        "tame" => literals::tame(b, Ty::Int).to_string(),
        "edge" => literals::boundary(b, Ty::Num).to_string(),
        "wider" => literals::wider(b, Ty::Int).to_string(),
        "index" => arrays::small_index(b).to_string(),
        "test" => b.leaf(Ty::Bool).to_string(),
        "rarely" => format!("({})", control::rarely(b)),
        "cold" => format!("({})", control::cold(b)),
        "array" => named(b, Ty::Array, "[1, 2, 3]"),
        "object" => named(b, Ty::Object, "({ a: 1 })"),
        "tick" if b.has(Feature::Hooks) => "tick()".to_owned(),
        "tick" => "(seen.push(0) & 3)".to_owned(),
        "sly" if b.has(Feature::Hooks) => "sly".to_owned(),
        "sly" => format!("({OBSERVED})"),
        _ => unreachable!("no template has the hole @{name}"),
    }
}

fn block(b: &mut Builder, kind: &str, parameter: Option<&String>) {
    let build = |b: &mut Builder| {
        let outer = b.frame.repeats;
        b.frame.repeats *= BLOCK_REPEATS;
        b.frame.loops.extend((kind == "@loop").then_some(None));
        b.scoped(|b| {
            b.block_after(|b| {
                parameter.inspect(|name| b.declare(name, Ty::Int, Role::Constant, Text::Bounded));
            });
        });
        b.frame.loops.pop_if(|_| kind == "@loop");
        b.frame.repeats = outer;
    };
    if kind == "@function" {
        // Its statements count as deeply nested, which keeps them simple.
        b.frame.cost += b.frame.repeats * b.function(Body::Leaf, |b| b.scoped(build));
    } else {
        build(b);
    }
}
