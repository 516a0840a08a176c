//! Mutations that add statements to a function: new ones, or those of another program.

use std::collections::BTreeMap;

use birdstrike_reducer::tree::with_tree;
use oxc_ast::AstKind;
use oxc_semantic::AstNode;
use oxc_span::{GetSpan, Span};

use super::survey::{Survey, Visible};
use super::{Edit, harness};
use crate::builder::{Body, Builder, Role};
use crate::expr::{Text, Ty};
use crate::features::Feature;
use crate::literals::tame;

const MAX_SPLICED_BYTES: u32 = 600;

/// The globals of a generated program that fragments can use.
const WORLD: &[(&str, Ty, Role)] = &[
    ("g0", Ty::Int, Role::Mutable),
    ("g1", Ty::Num, Role::Mutable),
    ("k0", Ty::Int, Role::Constant),
    ("o0", Ty::Object, Role::Constant),
    ("o1", Ty::Instance, Role::Constant),
    ("o2", Ty::Instance, Role::Constant),
    ("a0", Ty::Array, Role::Constant),
    ("a1", Ty::Array, Role::Constant),
    ("t0", Ty::TypedArray, Role::Constant),
    ("t1", Ty::TypedArray, Role::Constant),
    ("h0", Ty::Function, Role::Constant),
    ("h1", Ty::Function, Role::Constant),
];

/// Tells the builder which parts of the generator's world the program has.
pub fn declare_world(b: &mut Builder, survey: &Survey) {
    let scoping = survey.tree.semantic.scoping();
    let is_generated = harness::is_generated(survey.tree.source);
    let has = |name: &str| is_generated && scoping.get_root_binding(name.into()).is_some();
    for &(name, ty, role) in WORLD.iter().filter(|row| has(row.0)) {
        b.declare_global(name, ty, role);
    }
    let needs =
        [(Feature::Hooks, "tick"), (Feature::Prototypes, "shapes"), (Feature::Allocation, "kept")];
    for (feature, _) in needs.into_iter().filter(|(_, name)| !has(name)) {
        b.features.set(feature, false);
    }
    let has_classes = has("C0") && survey.tree.source.contains("class C0");
    let worlds = [
        (Feature::Classes, has_classes),
        (Feature::Proxies, has("traps")),
        (Feature::Buffers, has("view")),
    ];
    for (feature, is_there) in worlds {
        b.features.set(feature, is_there);
    }
}

fn site<'t, 'a>(b: &mut Builder, survey: &Survey<'t, 'a>) -> Option<&'t AstNode<'a>> {
    survey.pick(b, |node| (survey.is_in_list(node) && survey.is_in_subject(node)).then_some(node))
}

/// A block of generated code on the numbers in scope.
pub fn generated(b: &mut Builder, survey: &Survey, _: &str) -> Option<Edit> {
    let site = site(b, survey)?;
    let mut numbers = survey.visible(site);
    numbers.retain(|it| it.ty == Ty::Int && !it.is_global);
    declare_world(b, survey);
    b.start_names_at(100 + survey.tree.source.len() % 900);
    // The outer block takes the values before the inner one hides any name.
    let inputs = [(); 2].map(|()| match b.choose.pick_if_any(&numbers) {
        Some(number) => number.name.to_owned(),
        None => tame(b, Ty::Int).bare,
    });
    let [first, second] = [(); 2].map(|()| b.fresh("v"));
    emit!(b, "{{\nconst {first} = {}, {second} = {};\n{{", inputs[0], inputs[1]);
    b.function(Body::Script, |b| {
        emit!(b, "const x = {first}, y = {second};\nlet n = 1, d = 0.5;");
        if !harness::is_generated(survey.tree.source) {
            b.write("let o0 = { a: x, b: 1.5 }, a0 = [1, y, 3, 4];");
            b.declare_global("o0", Ty::Object, Role::Constant);
            b.declare_global("a0", Ty::Array, Role::Constant);
        }
        for name in ["x", "y"] {
            b.declare(name, Ty::Int, Role::Constant, Text::Bounded);
        }
        let first_local = b.variables.len();
        b.declare("n", Ty::Int, Role::Mutable, Text::Never);
        b.declare("d", Ty::Num, Role::Mutable, Text::Never);
        b.statement();
        let results = b.variables[first_local..].iter().filter(|local| local.ty.is_scalar());
        let results: Vec<_> = results.map(|local| local.name.as_str()).collect();
        emit!(b, "seen.push({});", results.join(", "));
    });
    b.write("}\n}");
    Some(Edit::insert(site.span().start, harness::adapt(survey.tree.source, b.written())))
}

/// A few statements from a function of the donor, with its variables replaced by ones in scope.
pub fn spliced(b: &mut Builder, survey: &Survey, donor: &str) -> Option<Edit> {
    let site = site(b, survey)?;
    let visible = survey.visible(site);
    let cutting = with_tree(donor, |tree| {
        let donor = Survey::new(tree);
        (0..4).find_map(|_| cut(b, &donor, &visible))
    });
    Some(Edit::insert(site.span().start, harness::adapt(survey.tree.source, &cutting.ok()??)))
}

fn cut(b: &mut Builder, donor: &Survey, visible: &[Visible]) -> Option<String> {
    let (tree, scoping) = (donor.tree, donor.tree.semantic.scoping());
    let first = site(b, donor)?;
    let parent = |node: &AstNode| tree.semantic.nodes().parent_id(node.id());
    let following = donor.nodes().filter(|it| it.id() >= first.id() && parent(it) == parent(first));
    let kept = following.take_while(|it| !matches!(it.kind(), AstKind::ReturnStatement(_)));
    let span = Span::new(first.span().start, kept.take(1 + b.choose.below(4)).last()?.span().end);
    (span.size() <= MAX_SPLICED_BYTES).then_some(())?;

    let (mut text, mut copied) = (String::new(), span.start);
    let (mut names, mut declared) = (BTreeMap::new(), Vec::new());
    let mut inside: Vec<_> =
        donor.nodes().filter(|it| span.contains_inclusive(it.span())).collect();
    inside.sort_by_key(|node| node.span().start);
    for node in inside {
        let reference = match node.kind() {
            AstKind::IdentifierReference(reference) => reference,
            AstKind::BindingIdentifier(it) => {
                let is_outermost = scoping.symbol_scope_id(it.symbol_id()) == first.scope_id();
                declared.extend(is_outermost.then_some(it.name.as_str()));
                continue;
            }
            AstKind::ThisExpression(_)
            | AstKind::ReturnStatement(_)
            | AstKind::AwaitExpression(_)
            | AstKind::YieldExpression(_) => return None,
            _ => continue,
        };
        let name = reference.name.as_str();
        let replacement = match donor.symbol(reference) {
            None if name.starts_with(char::is_uppercase) || name == "undefined" => continue,
            None => return None,
            Some(symbol) if span.contains_inclusive(scoping.symbol_span(symbol)) => continue,
            Some(_)
                if matches!(name, "seen" | "seen$")
                    && scoping.symbol_span(donor.symbol(reference)?).start
                        < harness::end(tree.source) =>
            {
                "seen"
            }
            // Another variable could make its loop endless.
            Some(symbol) if donor.steers(symbol) => return None,
            Some(symbol) if let Some(&known) = names.get(&symbol) => known,
            Some(symbol) => {
                let (ty, is_written) = (donor.type_of(symbol)?, scoping.symbol_is_mutated(symbol));
                // A function is known only by its name, and another could call back.
                let fits = |it: &&Visible| {
                    it.ty == ty
                        && (it.is_assignable || !is_written || ty != Ty::Int)
                        && (ty != Ty::Function || it.name == name)
                };
                let fitting: Vec<_> = visible.iter().filter(fits).collect();
                let namesake = fitting.iter().copied().find(|it| it.name == name);
                let chosen = namesake.or_else(|| b.choose.pick_if_any(&fitting))?;
                *names.entry(symbol).or_insert(chosen.name)
            }
        };
        text += Span::new(copied, reference.span.start).source_text(tree.source);
        text += replacement;
        copied = reference.span.end;
    }
    // A declaration that comes along would capture a variable of the same name.
    names.values().all(|name| !declared.contains(name)).then_some(())?;
    text += Span::new(copied, span.end).source_text(tree.source);
    let results = if declared.is_empty() {
        String::new()
    } else {
        format!("\nseen.push({});", declared.join(", "))
    };
    Some(format!("{{\n{text}{results}\n}}\n"))
}
