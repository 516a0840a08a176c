//! For a program whose first IR runs wrong. That IR rests on what the runtime has told the optimizer,
//! so the watches are ruled out first. Then the rules that the failure needs point to a part.

use birdstrike_engine::{Phase, Rewrite};

use super::Confidence::{Guess, Likely};
use super::experiments::{Experiments, Outcome, flags_of};
use super::rules::Narrowing;
use super::{Blame, Witness, bisection, phases};
use crate::observation::Run;
use crate::settings::Configuration;

pub(super) fn diagnose(experiments: &mut Experiments, failed: Run) -> Outcome<Blame> {
    let flags = flags_of(&failed).clone();
    let checked = Configuration { verify_assumptions: true, verify_frames: true, ..flags.clone() };
    if let Some(run) = experiments.failing(&checked)?
        && let Some(blame) = phases::convicted(experiments, &run, Phase::FIRST)
    {
        let is_of_frames = blame.phase == "osr";
        return Ok(if is_of_frames { blame.shown_by(Witness::FailsFrameCheck) } else { blame });
    }
    experiments
        .note("--no-use-ic changes nothing, and --verify-assumptions finds no watch at fault");
    let mut narrowing = Narrowing::new(failed);
    let suspect = narrowing.last_suspect(experiments)?;
    if suspect.is_none() || experiments.is_full {
        narrowing.minimize(experiments)?;
    }
    let mut blame = match suspect {
        Some(rule) => by_rule(experiments, &flags, rule)?,
        None => by_path(&narrowing.rules),
    };
    if experiments.is_full {
        let candidates = [flags, flags_of(&narrowing.run).clone()];
        blame.rewrite = bisection::find_rewrite(experiments, &candidates, blame.rule.as_deref())?;
    }
    Ok(blame)
}

fn by_rule(experiments: &mut Experiments, flags: &Configuration, rule: Rewrite) -> Outcome<Blame> {
    let witness = Witness::PassesWithout(rule.name.to_owned());
    let cures = experiments.failing_somehow(&witness.flags(flags))?.is_none();
    experiments.note(match cures {
        true => format!("it passes with --disable {}", rule.name),
        false => format!("with --disable {} alone, it fails through other rules", rule.name),
    });
    let blame = Blame::new(rule.phase, Likely).or(&["inlining", "interpreter"]);
    Ok(Blame {
        rule: cures.then(|| rule.name.to_owned()),
        witness: cures.then_some(witness),
        ..blame
    })
}

/// For a failure that needs no rules but these, which only open a path.
fn by_path(rules: &[Rewrite]) -> Blame {
    let copies = rules.iter().rfind(|rule| rule.phase != Phase::FIRST.name());
    let blame = match copies {
        Some(rule) => Blame::new(rule.phase, Guess).or(&["graph-building"]),
        // Generic code is mostly the runtime's slow paths.
        None if rules.is_empty() => {
            Blame::new("graph-building", Guess).or(&["interpreter", "bytecode"])
        }
        None => Blame::new("graph-building", Likely).or(&["interpreter", "watches"]),
    };
    let witness = copies.or(rules.last()).map(|rule| Witness::PassesWithout(rule.name.to_owned()));
    Blame { witness, ..blame }
}
