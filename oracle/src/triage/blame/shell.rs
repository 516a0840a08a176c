//! Blames an outside engine by its own flags: the lowest tier that fails, and what cures it there.

use super::{Blame, Confidence};
use crate::observation::{Difference, Ending};
use crate::settings::Setup;
use crate::triage::Failure;
use crate::workers::{Worker, WorkerError};

pub(super) fn blame(
    failure: &Failure,
    worker: &mut Worker,
    source: &str,
    finds_cures: bool,
) -> Result<Blame, WorkerError> {
    let judgement = failure.judgement();
    let failed = judgement.actual().expect("a failure has a run that failed");
    if !failed.is_of_optimizing_shell() {
        let evidence = vec![format!("it fails with no JIT, as `{}`", failed.label())];
        let blame = Blame::new("interpreter", Confidence::Guess).or(&["parser", "builtins"]);
        return Ok(Blame { evidence, ..blame });
    }
    let calmer = failure.with_less_stress(worker, source)?;
    let (failure, mut blame) = lowest_tier(calmer.as_ref().unwrap_or(failure), worker, source)?;
    let (profile, setup) = (judgement.settings.subject.profile(), failure.setup());
    let Some((profile, setup)) = profile.zip(setup).filter(|_| finds_cures) else {
        return Ok(blame);
    };
    blame.flags = cures(&failure, worker, source, setup, &profile.cures)?;
    blame.evidence.extend(blame.flags.iter().map(|flag| format!("it passes with {flag}")));
    if blame.flags.is_empty() && !profile.cures.is_empty() {
        let count = profile.cures.len();
        blame
            .evidence
            .push(format!("none of {count} flags that switch an optimization off cures it"));
    }
    Ok(blame)
}

/// Also returns the failure as that tier shows it.
fn lowest_tier(
    failure: &Failure,
    worker: &mut Worker,
    source: &str,
) -> Result<(Failure, Blame), WorkerError> {
    let judgement = failure.judgement();
    let profile = judgement.settings.subject.profile().expect("the subject is a shell");
    let setup = failure.setup().expect("an optimizing run has failed");
    let mut evidence = Vec::new();
    for tier in profile.tiers.iter().filter(|tier| !tier.flags.is_empty()) {
        let up_to = Setup { flags: tier.flags.clone(), ..setup.clone() };
        let label = up_to.to_string();
        match failure.under_setup(worker, source, up_to)? {
            Some(failure) => {
                evidence.push(format!("it fails up to {}: {label}", tier.name));
                return Ok((
                    failure,
                    Blame { evidence, ..Blame::new(&tier.name, Confidence::Likely) },
                ));
            }
            None => evidence.push(format!("it does not fail so up to {}: {label}", tier.name)),
        }
    }
    evidence.push(format!("it fails under {setup}"));
    let reached = worker.tiers_reached(source, judgement)?;
    let highest = profile.tier_names().into_iter().rfind(|name| reached.contains(name));
    evidence
        .extend(highest.iter().map(|name| format!("{name} is the highest tier that runs there")));
    let blame = Blame::new(highest.as_deref().unwrap_or("optimized code"), Confidence::Guess);
    Ok((failure.clone(), Blame { evidence, ..blame }))
}

/// Those of `candidates` that each give the expected run. Few do, so they are tried in halves.
fn cures(
    failure: &Failure,
    worker: &mut Worker,
    source: &str,
    setup: &Setup,
    candidates: &[String],
) -> Result<Vec<String>, WorkerError> {
    let Some(expected) = failure.judgement().expected().filter(|_| !candidates.is_empty()) else {
        return Ok(Vec::new());
    };
    let extras = [&setup.extras, candidates].concat();
    let run = failure.run_under(worker, source, Setup { extras, ..setup.clone() })?;
    let is_cured = Difference::between_engines(&expected.observation, &run.observation).is_none();
    // One flag that the shell refuses must not hide the others.
    let may_be_refused = matches!(run.ending(), Ending::Syntax(_) | Ending::Crash { .. })
        && failure.judgement().actual().is_some_and(|it| !it.ending().matches(run.ending()));
    if candidates.len() == 1 || !is_cured && !may_be_refused {
        return Ok(if is_cured { candidates.to_vec() } else { Vec::new() });
    }
    let (first, second) = candidates.split_at(candidates.len() / 2);
    let mut found = cures(failure, worker, source, setup, first)?;
    found.extend(cures(failure, worker, source, setup, second)?);
    Ok(found)
}
