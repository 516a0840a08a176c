//! Looks for a difference that the touches of an `unspecified` program only hide.
//!
//! It takes the first touch out: the expression gives way to the value that the interpreter saw
//! there, or else the statement goes. If the runs still differ, it goes on to the next touch. A
//! difference that is left at the end needs no touch, and is judged as any other.

use oxc_span::Span;

use crate::judgement::Judgement;
use crate::observation::{Run, Touch};
use crate::plan::{self, Runner};
use crate::settings::{Prelude, Settings};
use crate::syntax::Edits;
use crate::syntax::sites::{self, Site};
use crate::verdict::Verdict;

/// How many changed programs are compared.
const BUDGET: usize = 60;
/// What `host/probes.js` prints before a value.
const PROBE: &str = "$probe:";

/// A program and its prelude, with some touches taken out.
#[derive(Clone)]
struct Variant {
    source: String,
    settings: Settings,
}

impl Variant {
    fn text(&self, is_in_prelude: bool) -> &str {
        self.settings.prelude.as_ref().filter(|_| is_in_prelude).map_or(&self.source, Prelude::text)
    }

    fn edited(&self, is_in_prelude: bool, edit: impl FnOnce(&mut Edits)) -> Variant {
        let (mut edits, mut variant) = (Edits::default(), self.clone());
        edit(&mut edits);
        let text = edits.apply(self.text(is_in_prelude));
        match &mut variant.settings.prelude {
            Some(prelude) if is_in_prelude => prelude.text = text.into(),
            _ => variant.source = text,
        }
        variant
    }
}

pub(crate) fn retry_without<R: Runner>(
    runner: &mut R,
    source: &str,
    judgement: Judgement,
) -> Result<Judgement, R::Error> {
    if judgement.verdict != Verdict::Unspecified {
        return Ok(judgement);
    }
    let original = judgement.shown_by(source).1;
    let mut variant =
        Variant { source: source.to_owned(), settings: judgement.narrowed_settings() };
    let (mut current, mut budget) = (original.clone(), BUDGET);
    'touches: while let Some(touch) = first_touch(&current) {
        let is_in_prelude = touch.place.is_some_and(|place| place.is_in_prelude);
        let sites = match touch.place {
            Some(place) => sites::around(variant.text(is_in_prelude), place.offset),
            None => sites::for_unplaced_touch(&variant.source),
        };
        for site in sites.into_iter().take(budget) {
            budget -= 1;
            let candidate = without(runner, &variant, is_in_prelude, site)?;
            let outcome = plan::compare(runner, &candidate.source, &candidate.settings)?;
            let is_faithful = original.reference().observation.behaviour()
                == outcome.shown_by("").1.reference().observation.behaviour();
            let shown = outcome.shown_by(&candidate.source).1;
            match outcome.verdict {
                verdict
                    if verdict.is_finding() || verdict == Verdict::OracleFault && is_faithful =>
                {
                    let mut judgement = judgement.overruled_by(&candidate.source, outcome);
                    judgement.reason += ", even with its touches taken out";
                    return Ok(judgement);
                }
                Verdict::Agree if is_faithful => return Ok(judgement),
                Verdict::Unspecified if first_touch(shown).is_some_and(|next| next != touch) => {
                    (current, variant) = (shown.clone(), candidate);
                    continue 'touches;
                }
                _ => {}
            }
        }
        break;
    }
    Ok(judgement)
}

/// The touch that excuses the difference.
fn first_touch(judgement: &Judgement) -> Option<Touch> {
    let is_between_tiers = judgement.failed_run().is_some_and(|run| run.configuration.is_some());
    let mut touches = judgement.reference().observation.touches.iter();
    touches.find(|touch| touch.open_between_tiers || !is_between_tiers).cloned()
}

fn without<R: Runner>(
    runner: &mut R,
    variant: &Variant,
    is_in_prelude: bool,
    site: Site,
) -> Result<Variant, R::Error> {
    let replace = |span: Span, text: &str| {
        // Later lines keep their numbers.
        let line_ends = span.source_text(variant.text(is_in_prelude)).matches('\n');
        let text = String::from_iter([text].into_iter().chain(line_ends));
        variant.edited(is_in_prelude, |edits| edits.replace(span, text))
    };
    let span = match site {
        Site::Statement(span) => return Ok(replace(span, ";")),
        Site::Expression(span) => span,
    };
    let probed = variant.edited(is_in_prelude, |edits| edits.wrap(span, " 0..$probe(", ")"));
    let settings = Settings { counts_statements: false, ..probed.settings };
    let prints = runner.run(&Run::of_interpreter(), &settings, &probed.source)?.observation.prints;
    let literal =
        prints.iter().find_map(|line| line.strip_prefix(PROBE)).filter(|it| !it.is_empty());
    // An object has no literal, but may well be unused.
    let literal = literal.unwrap_or("undefined");
    // A parenthesis at the start of a line could continue the line before.
    let needs_parentheses = literal.starts_with(|c: char| c == '-' || c.is_ascii_digit());
    Ok(replace(
        span,
        &if needs_parentheses { format!("({literal})") } else { format!(" {literal}") },
    ))
}
