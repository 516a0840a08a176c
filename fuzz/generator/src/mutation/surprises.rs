//! Breaks the facts that held at a site, one at a time, once the code has been optimized for them.
//!
//! The site's value goes through an array, so that another can take its place with no branch that
//! has never run. The statement that reached the site is repeated: first to warm up, and then once
//! for each surprise.
//!
//! ```js
//! function f(o) { return ($s1[0] = o, $s1[$s1[2]]).a; }
//! var $s1 = [null, null, 0];
//! for (var $r1 = 0; $r1 < 5; $r1++) try {
//!   $s1[2] = 0;
//!   if ($r1 === 3) $s1[1] = Object.create($s1[0]), $s1[2] = 1;
//!   if ($r1 === 4) delete $s1[0].a;
//!   print(f(point));
//! } catch (e) { $seen.push(e); }
//! ```

use birdstrike_syntax::ast::{Expr, Key, Stmt, array, name, number, path, prefix, record, string};
use birdstrike_syntax::change::Change;
use birdstrike_syntax::equivalents::fits_in_a_block;
use birdstrike_syntax::print;
use birdstrike_syntax::sites::Site;
use oxc_ast::AstKind;
use oxc_span::GetSpan;

use super::profile::{Facts, Seen};
use super::survey::Survey;
use crate::dialect::Part;
use crate::generator::Generator;
use crate::grammar::Edge;
use crate::types::Ty;

/// Under `--eager`, the third call runs optimized code.
const WARM_UP_ROUNDS: usize = 3;
const SITES: usize = 3;
const SURPRISES_FOR_A_SITE: usize = 4;
/// A statement in which more probes ran is too dear to repeat.
const MAX_COST: usize = 1500;

enum Surprise {
    /// The site gets this in place of its value.
    Value(Expr),
    /// This changes the object that the site saw last.
    Change(Expr),
}

pub fn break_facts(g: &mut Generator, survey: &Survey, _: &str) -> Option<Change> {
    let statements = &survey.tree.semantic.nodes().program().body;
    let is_repeatable = |index: usize| {
        survey.profile.costs.get(&index).is_some_and(|&cost| cost <= MAX_COST)
            && statements.get(index).is_some_and(fits_in_a_block)
    };
    let open = survey.sites.iter().filter(|it| !survey.is_frozen(it.value) && is_speculated_on(it));
    let mut targets =
        Vec::from_iter(open.filter_map(|it| Some((it, survey.profile.at(it.value)?))));
    targets.retain(|(_, facts)| is_repeatable(facts.statement));
    let index = g.choose.pick_if_any(&targets)?.1.statement;
    targets.retain(|(_, facts)| facts.statement == index);

    let counter = g.fresh_name("$r");
    let (mut change, mut declarations, mut resets) = (Change::default(), Vec::new(), Vec::new());
    let (mut rounds, mut surprises) = (WARM_UP_ROUNDS, Vec::new());
    for _ in 0..SITES {
        let Some((site, facts)) = g.choose.pick_if_any(&targets) else { break };
        // Two wrappers cannot begin or end at one place.
        let span = site.value.span();
        targets.retain(|it| {
            it.0.value.span().start != span.start && it.0.value.span().end != span.end
        });
        let id = g.fresh_name("$s");
        let [old, other, choice] = [0, 1, 2].map(|position| name(&id).at(number(position)));
        change = change.join(site.wrapped(&format!("{old} = "), &format!(", {id}[{choice}]")));
        let empty = array([name("null"), name("null"), number(0)]);
        declarations.push(Stmt::declare("var", name(&id), empty));
        resets.push(choice.clone().assign(number(0)).into());
        for _ in 0..SURPRISES_FOR_A_SITE {
            let action = match g.constantly(|g| surprise(g, survey, site, facts, old.clone())) {
                Surprise::Change(change) => change,
                Surprise::Value(value) => {
                    other.clone().assign(value).then(choice.clone().assign(number(1)))
                }
            };
            surprises.push(Stmt::when(name(&counter).op("===", number(rounds as u32)), action));
            rounds += 1;
        }
    }
    declarations.append(&mut g.world);
    let [declarations, resets, surprises] =
        [declarations, resets, surprises].map(|it| print::statements(&it));
    let head = format!("for (var {counter} = 0; {counter} < {rounds}; {counter}++)");
    let before = format!("{declarations}{head} try {{\n{resets}{surprises}");
    let after = format!("\n}} catch (e) {{ $seen.push(e); }}\n{resets}");
    Some(change.join(Change::wrap(&statements[index], before, &after)))
}

/// Whether its user has fast paths for some values.
fn is_speculated_on(site: &Site) -> bool {
    use AstKind::*;
    !matches!(site.user.kind(), ExpressionStatement(_) | ReturnStatement(_) | ArrayExpression(_))
}

fn surprise(g: &mut Generator, survey: &Survey, site: &Site, facts: &Facts, old: Expr) -> Surprise {
    let (widens, churns) = (!g.recipe.without_widening, !g.recipe.without_churn);
    let seen = g.pick(&facts.values);
    if widens && g.percent(15) {
        return Surprise::Value(g.wider(seen.ty().unwrap_or(Ty::Any)));
    }
    Surprise::Value(match seen {
        Seen::Number(_) => other_number(g, survey, site, facts),
        Seen::String => other_string(g, old),
        Seen::Array { .. } if churns && g.percent(40) => {
            return Surprise::Change(g.change_elements(old, Ty::Arr));
        }
        Seen::Typed { .. } if churns && g.percent(40) => {
            return Surprise::Change(g.change_elements(old, Ty::Typed));
        }
        Seen::Array { .. } => other_array(g, old),
        Seen::Typed { .. } if g.percent(50) => old.method("subarray", [number(1)]),
        Seen::Typed { .. } => g.fresh(Ty::List),
        Seen::Function => match g.below(4) {
            0 => old.method("bind", [name("undefined"), number(-1)]),
            1 => path("Math.max"),
            _ => g.fresh(Ty::Func),
        },
        Seen::Object(keys) => {
            let used = site.user.kind().as_static_member_expression();
            let used = used.map(|it| it.property.name.to_string());
            let key = used.or_else(|| g.choose.pick_if_any(&keys));
            return other_object(g, old, key.as_deref().unwrap_or("a"));
        }
        Seen::Other => g.constant(Ty::Any, Edge::Mild),
    })
}

/// One that lies just outside the range that was seen, or is of another kind.
fn other_number(g: &mut Generator, survey: &Survey, site: &Site, facts: &Facts) -> Expr {
    let seen = facts.values.iter().filter_map(|it| match it {
        Seen::Number(value) => Some(*value),
        _ => None,
    });
    let seen = Vec::from_iter(seen);
    let least = seen.iter().copied().fold(f64::NAN, f64::min);
    let most = seen.iter().copied().fold(f64::NAN, f64::max);
    let mut values = vec![least - 1.0, most + 1.0, -most, 0.0, -0.0, most + 0.5];
    // For an index, the edge is the length of its array.
    let indexed = site.user.kind().as_computed_member_expression();
    for holder in
        indexed.and_then(|it| survey.profile.at(&it.object)).into_iter().flat_map(|it| &it.values)
    {
        if let Seen::Array { length } | Seen::Typed { length } = *holder {
            values.extend([length, length, length - 1.0, -1.0]);
        }
    }
    values.retain(|new| seen.iter().all(|old| old.to_bits() != new.to_bits()));
    if let Some(value) = g.choose.pick_if_any(&values).filter(|_| g.percent(45)) {
        return number(value);
    }
    let is_whole = seen.iter().all(|it| it.fract() == 0.0) && g.percent(70);
    let edge = g.pick(&[Edge::Extreme, Edge::Extreme, Edge::Boundary]);
    g.constant(if is_whole { Ty::Int } else { Ty::Num }, edge)
}

fn other_string(g: &mut Generator, old: Expr) -> Expr {
    match g.below(4) {
        0 => old
            .op("+", string(g.pick(&["\u{100}", "\u{1f600}", "0", "abcdefghijklmnopqrstuvwxyz"]))),
        1 => old.method("slice", [number(1)]),
        _ => g.constant(Ty::Str, Edge::Extreme),
    }
}

/// A copy that differs in its length or in the kind of its elements.
fn other_array(g: &mut Generator, old: Expr) -> Expr {
    let last = g.pick(&[Expr::Hole, number(0.5), string("a"), number(-1)]);
    match g.below(5) {
        0 => old.method("slice", [number(0), number(g.pick(&[-1, -1, 0]))]),
        1 => array([last]).method("concat", [old.method("slice", [number(1)])]),
        2 => path("Object.freeze").call([old.method("slice", [])]),
        _ => old.method("concat", [array([last])]),
    }
}

/// The same properties in another shape, or the same shape with another meaning for `key`.
fn other_object(g: &mut Generator, old: Expr, key: &str) -> Surprise {
    let key = Key::from(string(key));
    let copy = |start: Expr| path("Object.assign").call([start, old.clone()]);
    let churns = !g.recipe.without_churn;
    match g.below(9) {
        0 if churns => Surprise::Change(prefix("delete", old.get(key))),
        1 if churns => Surprise::Change(old.get(key).assign(g.wider(Ty::Int))),
        2 | 3 if churns => Surprise::Change(g.change_property(old, key)),
        4 if g.has(Part::Proxies) => Surprise::Value(name("Proxy").construct([old, record([])])),
        5 | 6 if g.has_edition(2015) => Surprise::Value(copy(record([("k0", number(7))]))),
        7 if g.has_edition(2015) => Surprise::Value(path("Object.freeze").call([copy(record([]))])),
        _ => Surprise::Value(path("Object.create").call([old])),
    }
}
