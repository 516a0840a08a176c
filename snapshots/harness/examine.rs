//! All that must hold of a case before its IR is worth a snapshot.

use std::num::NonZeroU32;

use birdstrike_engine::{Error, Options, Tier};

use crate::case::Case;
use crate::run::Run;

/// Far more than a case needs, so that one which never ends fails at once.
const MAX_STEPS: u64 = 10_000_000;
const DEOPT_INTERVALS: [u32; 3] = [1, 7, 11];

pub struct Examined {
    /// The text of each of the case's views.
    pub texts: Vec<String>,
    /// Of the rewrites that the case is about, those without which the final code is different.
    pub decisive: Vec<&'static str>,
}

pub fn examine(case: &Case) -> Result<Examined, String> {
    let reference = Run::new(case, |options| {
        options.max_tier = Tier::Interpreter;
        options.max_steps = Some(MAX_STEPS);
    });
    if let Err(error) = &reference.ending
        && !matches!(error, Error::Uncaught { .. })
    {
        return Err(format!("in the interpreter: {error}"));
    }
    let compared = |how: &str, adjust: &dyn Fn(&mut Options)| {
        let run = Run::new(case, adjust);
        match run.difference(&reference) {
            Some(difference) => Err(format!("{how}, unlike in the interpreter, {difference}")),
            None => Ok(run),
        }
    };
    let texts_of = |run: &Run| case.views.iter().map(|view| run.text(view)).collect::<Vec<_>>();

    let run = compared("optimized", &|options| case.record(options))?;
    check_header(case, &run)?;
    let again = Run::new(case, |options| case.record(options));
    let views = case.possible_views();
    if let Some(view) = views.iter().find(|view| run.text(view) != again.text(view)) {
        return Err(format!("two runs give different listings of {view}"));
    }

    for interval in DEOPT_INTERVALS {
        compared(&format!("under --deopt-every-n-times {interval}"), &|options| {
            options.deopt_every_n_times = NonZeroU32::new(interval)
        })?;
    }
    compared("under --assert-types", &|options| options.assert_types = true)?;
    compared("under --opt-fuel 0", &|options| options.opt_fuel = Some(0))?;

    let mut examined = Examined { texts: texts_of(&run), decisive: Vec::new() };
    let last_phase = views.last().expect("there are phases");
    for rewrite in run.fired() {
        let is_subject = case.fires.contains(&rewrite);
        let without = compared(&format!("under --disable {rewrite}"), &|options| {
            options.disabled.push(rewrite.to_owned());
            if is_subject {
                case.record(options);
            }
        })?;
        if is_subject && texts_of(&without) == examined.texts {
            return Err(format!("--disable {rewrite} changes none of the phases that it shows"));
        }
        if is_subject && without.text(last_phase) != run.text(last_phase) {
            examined.decisive.push(rewrite);
        }
    }
    Ok(examined)
}

fn check_header(case: &Case, run: &Run) -> Result<(), String> {
    if run.compilations.is_empty() && run.regexps.is_empty() {
        let ending = run.ending.as_ref().err().map_or(String::new(), |error| format!(" ({error})"));
        return Err(match case.shows_regexps() {
            true => format!("no regular expression is compiled{ending}"),
            false => format!("`{}` is never optimized{ending}", case.function),
        });
    }
    let fired = run.fired();
    if let Some(rewrite) = case.fires.iter().find(|rewrite| !fired.contains(rewrite)) {
        return Err(format!("{rewrite} does not fire; these do: {}", fired.join(", ")));
    }
    if let Some(rewrite) = case.declines.iter().find(|rewrite| fired.contains(rewrite)) {
        return Err(format!("{rewrite} fires, but must not"));
    }
    let mut deopts: Vec<_> = run.events.deopt_reasons.keys().copied().collect();
    deopts.extend((run.events.lazy_deopts > 0).then_some("lazy"));
    match case.deopts.iter().find(|reason| !deopts.contains(&reason.as_str())) {
        Some(reason) => Err(format!("no deopt is for `{reason}`; the run had {deopts:?}")),
        None => Ok(()),
    }
}
