//! Mutations that keep the meaning, at places that the parent's run has reached.

use birdstrike_syntax::change::Change;
use birdstrike_syntax::equivalents;
use birdstrike_syntax::sites::Site;
use oxc_span::GetSpan;

use super::survey::Survey;
use crate::generator::Generator;

fn site<'t, 'a>(g: &mut Generator, survey: &Survey<'t, 'a>) -> Option<Site<'t, 'a>> {
    let live = survey.sites.iter().filter(|it| !survey.profile.is_dead(it.value.span()));
    g.choose.pick_if_any(&Vec::from_iter(live.copied()))
}

pub fn outlined(g: &mut Generator, survey: &Survey, _: &str) -> Option<Change> {
    equivalents::outlined(&site(g, survey).filter(|_| g.has_edition(2015))?)
}

pub fn boxed(g: &mut Generator, survey: &Survey, _: &str) -> Option<Change> {
    let through = g.pick(&[equivalents::through_array, equivalents::through_object]);
    Some(through(&site(g, survey)?))
}

pub fn after_deopt(g: &mut Generator, survey: &Survey, _: &str) -> Option<Change> {
    let counter = format!("$mark.{}", g.fresh_name("d"));
    Some(equivalents::after_deopt(&site(g, survey)?, &counter))
}

pub fn in_loop(g: &mut Generator, survey: &Survey, _: &str) -> Option<Change> {
    let inner = survey.tree.statement_lists().into_iter().filter(|list| list.0 > 0);
    let mut statements = Vec::from_iter(inner.flat_map(|list| list.1));
    statements.retain(|it| it.span().start > survey.start && !survey.profile.is_dead(it.span()));
    equivalents::in_loop(survey.tree, g.choose.pick_if_any(&statements)?, &g.fresh_name("$o"))
}
