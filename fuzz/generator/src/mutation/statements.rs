//! Mutations that add statements to a function: new ones, or those of another program.

use std::collections::BTreeMap;

use birdstrike_syntax::ast::Stmt;
use birdstrike_syntax::change::Change;
use birdstrike_syntax::print;
use birdstrike_syntax::tree::with_tree;
use oxc_ast::AstKind;
use oxc_semantic::AstNode;
use oxc_span::{GetSpan, Span};

use super::survey::{Survey, Visible};
use crate::generator::Generator;
use crate::scopes::Variable;
use crate::types::Ty;

const MAX_SPLICED_BYTES: u32 = 600;

fn site<'t, 'a>(g: &mut Generator, survey: &Survey<'t, 'a>) -> Option<&'t AstNode<'a>> {
    survey.pick(g, |node| (survey.is_in_list(node) && survey.is_in_subject(node)).then_some(node))
}

/// Makes the variables that the program has at this place known to the generator.
pub fn declare_visible(g: &mut Generator, survey: &Survey, site: &AstNode) {
    g.frame.is_strict =
        survey.tree.semantic.scoping().scope_flags(site.scope_id()).is_strict_mode();
    g.is_strict = g.frame.is_strict;
    // A call could lead back here.
    for visible in survey.visible(site).into_iter().filter(|it| it.ty != Ty::Func) {
        let variable = Variable::new(visible.name, visible.ty).used();
        g.scopes.add(Variable { is_assignable: visible.is_assignable, ..variable });
    }
}

/// What `build` emits, as one statement that declares the globals it needs and catches what it throws.
pub fn enclosed(g: &mut Generator, build: impl FnOnce(&mut Generator)) -> String {
    let statements = g.collect(build);
    let body = Vec::from_iter(std::mem::take(&mut g.world).into_iter().chain(statements));
    print::statements(&[crate::prelude::guarded(body)])
}

/// Generated code on the variables in scope.
pub fn generated(g: &mut Generator, survey: &Survey, _: &str) -> Option<Change> {
    let site = site(g, survey)?;
    declare_visible(g, survey, site);
    let text = enclosed(g, |g| {
        let body = g.block(Generator::statement);
        g.emit(Stmt::Block(body));
    });
    Some(Change::insert(site.span().start, text))
}

/// A few statements from a function of the donor, with its variables replaced by ones in scope.
pub fn spliced(g: &mut Generator, survey: &Survey, donor: &str) -> Option<Change> {
    let site = site(g, survey)?;
    let visible = survey.visible(site);
    let cutting = with_tree(donor, |tree| {
        let donor = Survey::new(tree);
        (0..4).find_map(|_| cut(g, &donor, &visible))
    });
    Some(Change::insert(site.span().start, cutting.ok()??))
}

fn cut(g: &mut Generator, donor: &Survey, visible: &[Visible]) -> Option<String> {
    let (tree, scoping) = (donor.tree, donor.tree.semantic.scoping());
    let first = site(g, donor)?;
    let parent = |node: &AstNode| tree.semantic.nodes().parent_id(node.id());
    let following = donor.nodes().filter(|it| it.id() >= first.id() && parent(it) == parent(first));
    let kept = following.take_while(|it| !matches!(it.kind(), AstKind::ReturnStatement(_)));
    let span = Span::new(first.span().start, kept.take(1 + g.choose.below(4)).last()?.span().end);
    if span.size() > MAX_SPLICED_BYTES {
        return None;
    }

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
            Some(symbol) if scoping.symbol_span(symbol).start < donor.start => {
                continue;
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
                        && (ty != Ty::Func || it.name == name)
                };
                let fitting: Vec<_> = visible.iter().filter(fits).collect();
                let namesake = fitting.iter().copied().find(|it| it.name == name);
                let chosen = namesake.or_else(|| g.choose.pick_if_any(&fitting))?;
                *names.entry(symbol).or_insert(chosen.name)
            }
        };
        text += Span::new(copied, reference.span.start).source_text(tree.source);
        text += replacement;
        copied = reference.span.end;
    }
    // A declaration that comes along would capture a variable of the same name.
    if !names.values().all(|name| !declared.contains(name)) {
        return None;
    }
    text += Span::new(copied, span.end).source_text(tree.source);
    let results = if declared.is_empty() {
        String::new()
    } else {
        format!("\n$seen.push({});", declared.join(", "))
    };
    Some(format!("{{\n{text}{results}\n}}\n"))
}
