//! The language beyond numbers, objects and arrays, one theme to a file.
//!
//! Most programs have no theme, and the others one or two, which then make up half of their
//! statements. A theme is three lists of [templates](crate::template).

mod bigints;
pub mod buffers;
mod callbacks;
pub mod classes;
mod collections;
pub mod coroutines;
mod iterators;
mod patterns;
mod proxies;
mod regexps;
mod resources;
mod scopes;
mod symbols;

use crate::builder::Builder;
use crate::expr::Expr;
use crate::features::Feature;
use crate::template;

pub struct Theme {
    pub feature: Feature,
    /// How often programs draw it. What the optimizer has fast paths for comes up most.
    pub weight: usize,
    /// Declares the globals that its templates name.
    pub world: &'static str,
    statements: &'static [&'static str],
    /// Expressions that give a number, and run `@tick` on the way.
    hooks: &'static [&'static str],
    /// Lines that break what its statements assume. They follow the rules of [`crate::churn`].
    changes: &'static [&'static str],
}

pub const THEMES: &[Theme] = &[
    classes::THEME,
    patterns::THEME,
    iterators::THEME,
    callbacks::THEME,
    coroutines::GENERATORS,
    coroutines::ASYNC,
    proxies::THEME,
    symbols::THEME,
    buffers::THEME,
    bigints::THEME,
    collections::THEME,
    regexps::THEME,
    scopes::EVAL,
    scopes::WITH,
    resources::THEME,
];

/// The themes of this program.
pub fn drawn(b: &Builder) -> Vec<&'static Theme> {
    THEMES.iter().filter(|theme| b.has(theme.feature)).collect()
}

fn template(b: &mut Builder, list: fn(&Theme) -> &'static [&'static str]) -> Option<&'static str> {
    let theme = b.choose.pick_if_any(&drawn(b))?;
    let is_allowed = theme.feature != Feature::With || !b.frame.is_strict;
    b.choose.pick_if_any(list(theme)).filter(|_| is_allowed)
}

pub fn statement(b: &mut Builder) -> Option<()> {
    let template = template(b, |theme| theme.statements)?;
    b.may_nest()?;
    b.afford(20)?;
    template::write(b, template);
    Some(())
}

pub fn hook(b: &mut Builder) -> Option<Expr> {
    let template = template(b, |theme| theme.hooks)?;
    Some(compound!("{}", template::fill(b, template)).loaded())
}

pub fn change(b: &mut Builder) -> Option<String> {
    let template = template(b, |theme| theme.changes)?;
    Some(template::fill(b, template))
}
